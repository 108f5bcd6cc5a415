// The plugin as a server of its own.
import type { Server as HttpServer, ServerResponse } from 'node:http';
import { Server as TcpServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { fastify, LogController, type FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { InputError } from '../core/errors.js';
import { fileError } from '../core/files.js';
import { checkOptions, type Given } from '../core/options.js';
import { isLoopback, requireLoopbackHost } from './access.js';
import { HttpError, problemOf } from './errors.js';
import { HTTP_LIMITS } from './limits.js';
import { ADDRESS_OPTIONS } from './options.js';
import { kgtrail, type PluginOptions } from './plugin.js';

export type ServeOptions = Omit<PluginOptions, 'registry' | 'onModelClosed'> & Given<typeof ADDRESS_OPTIONS>;

export interface RunningServer {
  url: string;
  /** Takes no new connection, answers what has been asked, and closes. */
  drain(): Promise<void>;
}

/** Kubernetes kills 30 seconds after its SIGTERM. */
const DRAIN_MS = 25_000;

/** Left to itself, V8 would keep a replaced model until the next one is loaded. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

function createApp(): FastifyInstance {
  return fastify({
    logger: { stream: process.stderr, level: 'warn' },
    logController: new LogController({ disableRequestLogging: true }),
    childLoggerFactory: (logger) => logger,
    bodyLimit: HTTP_LIMITS.bodyBytes,
    // An id of 1,000 characters may take 9,000 in a URL.
    routerOptions: { maxParamLength: 16_384 },
    requestTimeout: HTTP_LIMITS.bodyMs,
    connectionTimeout: 120_000,
    pluginTimeout: 0, // a model of gigabytes takes longer to load than Fastify would wait
    forceCloseConnections: true,
  });
}

/** Node's own close() cuts off an answer that a slow client is still reading, so this waits for those first. */
function drainer(server: HttpServer): () => Promise<void> {
  // By connection, since a pipelined response that never had its turn gets no 'close' of its own.
  const open = new Map<Socket, { responses: number }>();
  let draining = false;
  server.on('connection', (socket: Socket) => {
    open.set(socket, { responses: 0 });
    socket.once('close', () => open.delete(socket));
  });
  server.prependListener('request', ({ socket }, response: ServerResponse) => {
    const connection = open.get(socket) ?? { responses: 0 };
    connection.responses++;
    response.on('close', () => connection.responses--);
    if (draining) response.setHeader('connection', 'close');
  });
  return async () => {
    draining = true;
    TcpServer.prototype.close.call(server);
    const deadline = performance.now() + DRAIN_MS;
    // The first wait lets a busy client's next request arrive, and be told to reconnect.
    do await sleep(200);
    while ([...open.values()].some(({ responses }) => responses > 0) && performance.now() < deadline);
  };
}

export async function serve({
  host: hostGiven,
  port: portGiven,
  ...options
}: ServeOptions): Promise<RunningServer> {
  const { host, port } = checkOptions('serve', ADDRESS_OPTIONS, { host: hostGiven, port: portGiven });
  if (!isLoopback(host) && options.token === undefined) {
    throw new InputError(
      `Serving on "${host}" would show learners' histories to the network. Set KGTRAIL_TOKEN to a long random ` +
        'secret, which clients then send as "Authorization: Bearer TOKEN".',
    );
  }
  const app = createApp();
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  if (isLoopback(host)) app.addHook('onRequest', requireLoopbackHost);
  app.setNotFoundHandler((_request, reply) =>
    reply.code(404).send(problemOf(new HttpError(404, 'There is no such route. /openapi.json lists them.'))),
  );
  await app.register(kgtrail, { explorer: true, ...options, registry, onModelClosed: collectGarbage });

  const finishRequests = drainer(app.server);
  // For "localhost" Fastify would open a second server, which the drainer does not see.
  const address = host.replace(/^localhost$/i, '127.0.0.1').replace(/^\[(.*)\]$/, '$1');
  const url = await app.listen({ host: address, port }).catch(async (error: unknown) => {
    await app.close();
    throw fileError('listen on', `${host} port ${port} (--host and --port choose another)`, error);
  });
  app.log.level = 'info'; // only now, or Fastify would announce each address itself
  return { url, drain: () => finishRequests().then(() => app.close()) };
}
