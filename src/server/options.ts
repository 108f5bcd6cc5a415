// What the server takes, besides its model.
import { string, whole } from '../core/options.js';
import { device, threads } from '../engine/options.js';

export const PLUGIN_OPTIONS = {
  maxPending: { ...whole(1, 1e6), description: 'Queries that may wait before one gets 503', default: 1024 },
  device,
  threads: { ...threads, description: 'Threads for each search', otherwise: 'cores - 1' },
};

export const ADDRESS_OPTIONS = {
  port: { ...whole(0, 65_535), description: 'The port to serve on; 0 takes a free one', default: 8080 },
  host: {
    ...string(),
    description: 'The address to serve on; any but loopback needs KGTRAIL_TOKEN',
    default: '127.0.0.1',
  },
};
