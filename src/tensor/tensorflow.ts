// The optional back end. Its copy of TensorFlow.js finds our engine on the global object and registers there.
import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import util from 'node:util';
import { InputError } from '../core/errors.js';
import { tf } from './tfjs.js';

const PACKAGE = '@tensorflow/tfjs-node-gpu';

export function loadTensorFlow(): void {
  if (tf.findBackendFactory('tensorflow')) return;
  // It calls these two, which Node 23 removed.
  Object.assign(util, {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  try {
    createRequire(import.meta.url)(PACKAGE);
  } catch (cause) {
    throw new InputError(
      `The tensorflow back end needs ${PACKAGE}, which did not load: ${(cause as Error).message.split('\n')[0]}\n` +
        `Install it beside kgtrail with "npm install ${PACKAGE}@4.22", or use the native back end.`,
      { cause },
    );
  }
  // It falls back to the CPU in silence. A worker's process.stderr would hold this back until training paused.
  const { isUsingGpuDevice } = tf.findBackend('tensorflow') as unknown as { isUsingGpuDevice: boolean };
  writeSync(
    2,
    isUsingGpuDevice ? 'TensorFlow found a GPU.\n' : 'TensorFlow found no GPU, and runs on the CPU.\n',
  );
}
