// The memory that clients make the server hold: their requests' bodies, and the answers that they have not read.
import type { Socket } from 'node:net';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { overloaded } from './errors.js';
import { HTTP_LIMITS } from './limits.js';

/** Roughly what Node's and Fastify's objects take for one request. */
const REQUEST_BYTES = 8 * 2 ** 10;
/** A connection may always hold this much, so that probes and ordinary lists are served whatever others do. */
const RESERVED_BYTES = 64 * 2 ** 10;
/** Refusals take memory too, so a connection with more requests than this behind one another is dropped instead. */
const MAX_PIPELINED_REFUSALS = 16;

/** What one request holds. */
class Hold {
  body = 0;
  answer = 0;
  bodyDeadline?: NodeJS.Timeout;

  constructor(readonly connection: Connection) {}
}

class Connection {
  bytes = 0;
  readonly holds = new Set<Hold>();
}

const HOLD = Symbol('hold');
type Holding = FastifyRequest & { [HOLD]?: Hold };

/** A chunked body may grow to the limit, and a longer one is refused before it is read. */
function bodyBytes({ headers }: FastifyRequest): number {
  const declared = headers['transfer-encoding'] ? Infinity : Number(headers['content-length']) || 0;
  return Math.min(declared, HTTP_LIMITS.bodyBytes);
}

function answerBytes(payload: unknown): number {
  return typeof payload === 'string' || payload instanceof Uint8Array ? payload.length : 0;
}

/** Node's timeout counts a long write as activity for as long as the client takes some of it. */
function dropIfStalled({ raw: request }: FastifyRequest, { raw: response }: FastifyReply): void {
  response.setTimeout(HTTP_LIMITS.stallMs, () => {
    if (response.headersSent || !request.complete) response.destroy();
  });
}

export class Backlog {
  /** Of requests, and of answers that are being made or are not sent yet. */
  readonly bytes = { body: 0, answer: 0 };
  readonly #connections = new WeakMap<Socket, Connection>();

  constructor(app: FastifyInstance) {
    app.decorateRequest(HOLD);
    app.addHook('onRequest', (request, reply, done) => {
      const { socket } = request.raw;
      if (socket.destroyed) return void reply.hijack();
      const hold = this.#open(request, reply);
      if (this.#fits(hold)) return done();
      this.#resize(hold, 'body', REQUEST_BYTES);
      if (hold.connection.holds.size <= MAX_PIPELINED_REFUSALS) return done(overloaded());
      reply.hijack();
      socket.destroy();
    });
    app.addHook('onSend', (request: Holding, reply, payload, done) => {
      const hold = request[HOLD];
      if (!hold) return done(); // one of the application's hooks answered before ours ran
      this.#resize(hold, 'answer', answerBytes(payload));
      if (reply.statusCode >= 400 || this.#fits(hold)) return done();
      done(overloaded());
    });
  }

  /** Counts an answer while it is being made. Throws if there is no room for it, or nobody to read it. */
  reserve(request: Holding, bytes: number): void {
    const hold = request[HOLD];
    if (!hold || !this.#resize(hold, 'answer', bytes) || !this.#fits(hold)) throw overloaded();
  }

  /**
   * A dynamic threshold, as in a switch's shared buffer: a connection may hold twice what is still free. So large
   * answers are refused first, and leave room for smaller ones.
   */
  #fits({ connection }: Hold): boolean {
    const free = HTTP_LIMITS.heldBytes - this.bytes.body - this.bytes.answer;
    return connection.bytes <= Math.max(RESERVED_BYTES, 2 * free);
  }

  #open(request: Holding, reply: FastifyReply): Hold {
    const { socket } = request.raw;
    const hold = (request[HOLD] = new Hold(this.#connections.get(socket) ?? this.#connect(socket)));
    const { holds } = hold.connection;
    holds.add(hold);
    this.#resize(hold, 'body', REQUEST_BYTES + bodyBytes(request));
    if (hold.body > RESERVED_BYTES) {
      const dropIfUnfinished = (): unknown => request.raw.complete || reply.raw.destroy();
      hold.bodyDeadline = setTimeout(dropIfUnfinished, HTTP_LIMITS.bodyMs).unref();
    }
    dropIfStalled(request, reply);
    reply.raw.on('close', () => {
      this.#close(hold);
      // Unless Node has put its keep-alive timeout there, ours would reach the application's next request.
      if (holds.size === 0 && socket.timeout === HTTP_LIMITS.stallMs)
        socket.setTimeout(request.server.server.timeout);
    });
    return hold;
  }

  #connect(socket: Socket): Connection {
    const connection = new Connection();
    this.#connections.set(socket, connection);
    // A pipelined response that never had its turn gets no 'close' of its own.
    socket.once('close', () => connection.holds.forEach((hold) => this.#close(hold)));
    return connection;
  }

  #close(hold: Hold): void {
    clearTimeout(hold.bodyDeadline);
    this.#resize(hold, 'body', 0);
    this.#resize(hold, 'answer', 0);
    hold.connection.holds.delete(hold);
  }

  /** False once the request is over. */
  #resize(hold: Hold, part: 'body' | 'answer', bytes: number): boolean {
    if (!hold.connection.holds.has(hold)) return false;
    this.bytes[part] += bytes - hold[part];
    hold.connection.bytes += bytes - hold[part];
    hold[part] = bytes;
    return true;
  }
}
