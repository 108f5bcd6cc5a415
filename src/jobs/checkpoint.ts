// The file that lets an interrupted training go on.
import { existsSync } from 'node:fs';
import type { Dataset } from '../data/dataset.js';
import { InputError } from '../core/errors.js';
import { readTensorFile, writeTensorFile, type FileFormat } from '../core/safetensors.js';
import { fingerprintOf } from './fingerprint.js';
import type { Checkpoint } from './run.js';

type Arrays = Pick<Checkpoint, 'stages' | 'state'>;
type Metadata = Omit<Checkpoint, keyof Arrays> & { job: string };

const FORMAT: FileFormat = { kind: 'checkpoint', version: 1 };

export class CheckpointFile {
  readonly #path: string;
  readonly #job: string;
  #waiting?: Checkpoint;
  #writing: Promise<void> = Promise.resolve();

  /** `settings` is all that shapes the model besides the data. */
  constructor(path: string, data: Dataset, settings: object) {
    this.#path = path;
    this.#job = JSON.stringify([fingerprintOf(data), settings]);
  }

  /** Nothing, if the training was stopped before its first checkpoint. */
  async read(): Promise<Checkpoint | undefined> {
    if (!existsSync(this.#path)) return undefined;
    const { metadata, tensors } = await readTensorFile<Metadata>(this.#path, FORMAT);
    if (metadata.job !== this.#job) {
      throw new InputError(
        `The checkpoint ${this.#path} is of other data, settings or seed. Repeat the first command's, or start ` +
          'anew without resuming.',
      );
    }
    return { stages: {}, state: {}, ...metadata, ...tensors };
  }

  /** One write at a time; of those that wait, only the newest is made. */
  write(checkpoint: Checkpoint): Promise<void> {
    this.#waiting = checkpoint;
    return (this.#writing = this.#writing.then(async () => {
      if (!this.#waiting) return;
      const { stages, state, ...progress } = this.#waiting;
      this.#waiting = undefined;
      const metadata: Metadata = { ...progress, job: this.#job };
      await writeTensorFile(this.#path, FORMAT, { metadata, tensors: { stages, state } });
    }));
  }

  /** Waits for the writes under way. Their failures have reached whoever asked for them. */
  async settle(): Promise<void> {
    await this.#writing.catch(() => undefined);
  }
}
