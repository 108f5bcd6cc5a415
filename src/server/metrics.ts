import type { FastifyInstance } from 'fastify';
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import type { Backlog } from './backlog.js';
import type { Dispatcher } from './dispatcher.js';
import type { LiveModel } from './live-model.js';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5];

const SERVED = [
  ['kgtrail_lists_total', 'lists', 'Lists served.'],
  ['kgtrail_empty_lists_total', 'empty', 'Lists with no result.'],
  ['kgtrail_short_lists_total', 'short', 'Lists with some results, but fewer than k.'],
  ['kgtrail_results_total', 'results', 'Results served.'],
  ['kgtrail_results_without_path_total', 'pathless', 'Results whose reason has no path.'],
] as const;

export function measure(
  app: FastifyInstance,
  registry: Registry,
  live: LiveModel,
  { lanes, served }: Dispatcher,
  backlog: Backlog,
): void {
  const registers = [registry];
  const durations = new Histogram({
    name: 'kgtrail_http_request_duration_seconds',
    help: 'Time to answer a request.',
    labelNames: ['route', 'status'],
    buckets: SECONDS,
    registers,
  });
  app.addHook('onResponse', (request, reply, done) => {
    // The route's pattern: its URL would put learners' ids in the labels.
    durations.observe(
      { route: request.routeOptions.url, status: reply.statusCode },
      reply.elapsedTime / 1000,
    );
    done();
  });

  for (const [name, count, help] of SERVED) {
    new Counter({
      name,
      help,
      registers,
      collect() {
        this.reset();
        this.inc(served[count]);
      },
    });
  }
  new Gauge({
    name: 'kgtrail_pending_requests',
    help: 'Requests waiting or at work.',
    labelNames: ['lane'],
    registers,
    collect() {
      for (const [lane, { requests }] of Object.entries(lanes)) this.set({ lane }, requests);
    },
  });
  new Gauge({
    name: 'kgtrail_held_bytes',
    help: 'Memory held for clients: their requests, and the answers that are not sent yet.',
    labelNames: ['part'],
    registers,
    collect() {
      for (const [part, bytes] of Object.entries(backlog.bytes)) this.set({ part }, bytes);
    },
  });
  new Counter({
    name: 'kgtrail_model_reloads_total',
    help: 'Replacements of the model file.',
    labelNames: ['outcome'],
    registers,
    collect() {
      this.reset();
      for (const [outcome, total] of Object.entries(live.reloads)) this.inc({ outcome }, total);
    },
  });
  new Gauge({
    name: 'kgtrail_model_loaded_timestamp_seconds',
    help: 'When the model in service was loaded.',
    registers,
    collect() {
      this.set(live.newest.loadedAt.getTime() / 1000);
    },
  });
}
