import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { InputError } from '../../core/errors.js';

export interface Connection {
  bullmq: typeof import('bullmq');
  redis: Redis;
  /** For messages: the URL without its user or password. */
  address: string;
}

const CONNECT_MS = 10_000;
const RECONNECT_MS = 1_000;

function addressOf(url: string): string {
  const { protocol, host = '', pathname = '' } = URL.parse(url) ?? {};
  // A password with a bare slash in it would be taken for the host and the path.
  if (/^rediss?:$/.test(protocol ?? '') && host && /^(\/\d*)?$/.test(pathname) && !/[?#]/.test(url)) {
    return `${protocol}//${host}${pathname}`;
  }
  throw new InputError(
    'The queue must be a URL as in redis://HOST:6379 or rediss://USER:PASSWORD@HOST:6379/0, with any signs in the ' +
      'password percent-encoded.',
  );
}

/** The first attempt must succeed. After it, a lost connection is tried up to `retries` times in a row. */
export async function connect(url: string, { retries }: { retries: number }): Promise<Connection> {
  const address = addressOf(url);
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError('A queue needs two optional packages. Add them: npm install bullmq ioredis');
  });
  let connected = false;
  let redis: Redis | undefined;
  try {
    const client = (redis = new Redis(url, {
      password: process.env.KGTRAIL_REDIS_PASSWORD,
      maxRetriesPerRequest: null,
      keepAlive: 10_000,
      // At once the first time, since Redis may only have closed an idle connection.
      retryStrategy: (attempt) =>
        connected && attempt <= retries ? Math.min(attempt - 1, 1) * RECONNECT_MS : null,
    }));
    await new Promise((resolve, reject) => {
      client.once('ready', resolve).on('error', reject);
      client.once('end', () => reject(new Error('it closed the connection')));
      void sleep(CONNECT_MS, new Error('it does not answer'), { ref: false }).then(reject);
    });
    connected = true;
    return { bullmq, redis: client, address };
  } catch (error) {
    redis?.disconnect();
    // Not as a `cause`: the client's errors carry the command that failed, which may be AUTH.
    const { message, code } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot use Redis at ${address}: ${(message || `${code}`).replace(/\.$/, '')}.`);
  }
}
