// A command's end of the queue: `run` is runTask, on another machine.
import { EventEmitter, on, setMaxListeners } from 'node:events';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { InputError } from '../../core/errors.js';
import type { Outcome, TaskOptions } from '../pool.js';
import { connect, type Connection } from './connection.js';
import { outcomeKey, QUEUE_NAME, unpackOutcome, VERSION, type Notice, type Order } from './protocol.js';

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
    this.#queue.on('error', lose);
    listener.on('message', (_channel, text) => {
      const notice: Notice = JSON.parse(text);
      this.#notices.emit(notice.id, notice);
    });
  }

  /** The queue lasts as long as `work`. Tasks left over are dropped, and stopped if they have begun. */
  static async use<T>(url: string, work: (queue: TaskQueue) => Promise<T>): Promise<T> {
    const connection = await connect(url, { reconnect: false });
    const queue = new TaskQueue(connection, (await connect(url, { reconnect: false })).redis);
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
    return (await this.#queue.getWorkersCount().catch(() => 1)) === 0;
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
