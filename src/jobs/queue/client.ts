// A command's end of the queue: `run` is runTask, on another machine.
import { EventEmitter, on, setMaxListeners } from 'node:events';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { InputError } from '../../core/errors.js';
import type { Outcome, TaskOptions } from '../pool.js';
import { connect, type Connection } from './connection.js';
import { outcomeKey, QUEUE_NAME, unpackOutcome, VERSION, type Notice, type Order } from './protocol.js';

/** Redis closes a connection that is idle for its `timeout`, as ours is during a long task. */
const RETRIES = 3;
/** Redis spares a subscriber, but a proxy in front of it may not. */
const PING_MS = 1_000;

export class TaskQueue {
  readonly #channel = `${QUEUE_NAME}:${crypto.randomUUID()}`;
  readonly #connection: Connection;
  readonly #listener: Redis;
  readonly #queue: Queue<Order>;
  /** Each notice under its task's id. */
  readonly #notices = new EventEmitter();
  readonly #pending = new Set<string>();
  readonly #ended = new AbortController();

  private constructor(connection: Connection, listener: Redis) {
    const { bullmq, redis, address } = connection;
    this.#connection = connection;
    this.#listener = listener;
    this.#queue = new bullmq.Queue<Order>(QUEUE_NAME, { connection: redis });
    setMaxListeners(0, this.#ended.signal, this.#notices);
    const lose = (): void =>
      this.#ended.abort(
        new InputError(`The connection to Redis at ${address} was lost. Run the command again.`),
      );
    for (const client of [redis, listener]) client.on('end', lose);
    this.#queue.on('error', () => undefined); // what a reconnection does not mend ends in 'end'
    const heartbeat = setInterval(() => listener.ping().catch(() => undefined), PING_MS);
    this.#ended.signal.addEventListener('abort', () => clearInterval(heartbeat));
    listener.on('message', (_channel, text) => {
      const notice: Notice = JSON.parse(text);
      this.#notices.emit(notice.id, notice);
    });
  }

  /** The queue lasts as long as `work`. Tasks left over are dropped, and stopped if they have begun. */
  static async use<T>(url: string, work: (queue: TaskQueue) => Promise<T>): Promise<T> {
    const connection = await connect(url, { retries: RETRIES });
    // The listener is never made again: it would have missed notices, and workers would have dropped its tasks.
    const queue = new TaskQueue(connection, (await connect(url, { retries: 0 })).redis);
    try {
      await queue.#ask(queue.#listener.subscribe(queue.#channel));
      return await work(queue);
    } finally {
      await queue.#close();
    }
  }

  async run<Output, Message = never>(
    task: string,
    input: unknown,
    options: TaskOptions<Message> = {},
  ): Promise<Output> {
    const id = crypto.randomUUID();
    const signal = AbortSignal.any([this.#ended.signal, options.signal ?? this.#ended.signal]);
    signal.throwIfAborted();
    const notices = on(this.#notices, id, { signal }) as AsyncIterable<[Notice]>;
    const order: Order = { version: VERSION, channel: this.#channel, input };
    this.#pending.add(id);
    await this.#ask(this.#queue.add(task, order, { jobId: id, removeOnComplete: true, removeOnFail: true }));
    try {
      for await (const [notice] of notices) {
        if ('done' in notice) break;
        options.onProgress?.(notice.progress as Message);
      }
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    }
    const outcome = await this.#collect(id);
    if ('mistake' in outcome) throw new InputError(outcome.mistake);
    return outcome.output as Output;
  }

  /** Whether no worker is connected. A Redis that will not say counts as having one. */
  async isDeserted(): Promise<boolean> {
    // Redis lists the clients of all its databases.
    const ours = String(this.#connection.redis.options.db ?? 0);
    return this.#queue.getWorkers().then(
      (workers) => !workers.some(({ db = ours }) => db === ours),
      () => false,
    );
  }

  async #collect(id: string): Promise<Outcome> {
    const packed = await this.#ask(this.#connection.redis.getdelBuffer(outcomeKey(id)));
    this.#pending.delete(id);
    return packed
      ? unpackOutcome(packed)
      : { mistake: 'Redis dropped a result. Set its maxmemory-policy to noeviction.' };
  }

  /** Words a failure of Redis, such as a lack of memory or of permission, for the user. */
  #ask<T>(reply: Promise<T>): Promise<T> {
    return reply.catch(({ message }: Error) => {
      this.#ended.signal.throwIfAborted();
      throw new InputError(`Redis at ${this.#connection.address} failed: ${message}`);
    });
  }

  async #close(): Promise<void> {
    const { redis } = this.#connection;
    this.#ended.abort();
    this.#listener.disconnect();
    await Promise.allSettled(
      [...this.#pending].flatMap((id) => [this.#queue.remove(id), redis.del(outcomeKey(id))]),
    );
    await this.#queue.close();
    redis.disconnect();
  }
}
