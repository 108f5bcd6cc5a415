// A machine's end of the queue. It takes one task at a time, and gives it all its threads.
import type { Job } from 'bullmq';
import type { Redis } from 'ioredis';
import { InputError } from '../../core/errors.js';
import type { Outcome, TaskOptions } from '../pool.js';
import { connect } from './connection.js';
import { outcomeKey, packOutcome, QUEUE_NAME, VERSION, type Notice, type Order } from './protocol.js';

/** All that a worker will run. An order gives a name from it, never a module. */
export type TaskTable = Record<string, (input: never, options: TaskOptions<unknown>) => Promise<unknown>>;

export interface QueueWorker {
  address: string;
  /** Lets the task in hand finish. */
  close(): Promise<void>;
}

/** A worker that is silent for this long is taken for dead. */
const LOCK_MS = 10_000;
const MOST_DEATHS = 3;
const LISTENER_CHECK_MS = 2_000;
const OUTCOME_SECONDS = 86_400;

async function carryOut(job: Job<Order>, tasks: TaskTable, options: TaskOptions<unknown>): Promise<unknown> {
  const { name, data, stalledCounter } = job;
  if (data.version !== VERSION)
    throw new InputError(`It runs kgtrail ${VERSION}, and this is ${data.version}.`);
  if (!Object.hasOwn(tasks, name)) throw new InputError(`It has no task "${name}".`);
  if (stalledCounter >= MOST_DEATHS) {
    throw new InputError(`${stalledCounter} others died in this task before it. They may lack memory.`);
  }
  return tasks[name](data.input as never, options);
}

/** Says how it went, for the log. */
async function handle(job: Job<Order>, tasks: TaskTable, redis: Redis): Promise<string> {
  const { id = '', data } = job;
  const notify = (notice: Notice): Promise<unknown> => redis.publish(data.channel, JSON.stringify(notice));
  const unwanted = new AbortController();
  const isWanted = async (): Promise<boolean> => {
    const [, listeners] = await redis.pubsub('NUMSUB', data.channel);
    if (!listeners) unwanted.abort();
    return !unwanted.signal.aborted;
  };
  if (!(await isWanted())) return 'Dropped';

  const watch = setInterval(() => isWanted().catch(() => undefined), LISTENER_CHECK_MS);
  const onProgress = (progress: unknown): void => void notify({ id, progress }).catch(() => undefined);
  const refuse = (error: Error): Outcome => ({
    mistake: `A worker failed. ${error instanceof InputError ? error.message : error.stack}`,
  });
  const outcome = await carryOut(job, tasks, { onProgress, signal: unwanted.signal })
    .then((output): Outcome => ({ output }), refuse)
    .finally(() => clearInterval(watch));
  if (!(await isWanted())) return 'Dropped';

  try {
    await redis.set(outcomeKey(id), await packOutcome(outcome), 'EX', OUTCOME_SECONDS);
  } finally {
    await notify({ id, done: true }); // or a Redis that is out of memory would leave the command waiting
  }
  return 'output' in outcome ? 'Finished' : 'Failed';
}

export async function startWorker(
  url: string,
  tasks: TaskTable,
  log: (line: string) => void,
): Promise<QueueWorker> {
  const { bullmq, redis, address } = await connect(url, { retries: Infinity });
  const worker = new bullmq.Worker<Order>(
    QUEUE_NAME,
    async (job) => {
      log(`Started ${job.name} ${job.id}.`);
      log(`${await handle(job, tasks, redis)} ${job.name} ${job.id}.`);
    },
    // BullMQ's own limit on deaths would fail a task without telling its command.
    {
      connection: redis,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 4,
      maxStalledCount: 2 * MOST_DEATHS,
    },
  );
  let lastFault = '';
  worker.on(
    'error',
    ({ message }) => message !== lastFault && log(`Redis at ${address}: ${(lastFault = message)}`),
  );
  await worker.waitUntilReady();
  return { address, close: () => worker.close(redis.status !== 'ready').finally(() => redis.disconnect()) };
}
