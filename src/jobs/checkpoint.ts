// The file that lets an interrupted training go on.
import { rm } from 'node:fs/promises';
import type { Dataset } from '../data/dataset.js';
import type { Access } from '../core/access.js';
import { InputError } from '../core/errors.js';
import { checkReplaceable, isOfKind } from '../core/files.js';
import { readTensorFile, tensorFileKind, writeTensorFile, type FileFormat } from '../core/safetensors.js';
import { fingerprintOf } from './fingerprint.js';
import type { Checkpoint } from './run.js';

type Arrays = Pick<Checkpoint, 'stages' | 'state'>;
type Metadata = Omit<Checkpoint, keyof Arrays> & { job: string };

const FORMAT: FileFormat = { kind: 'checkpoint', version: 1 };
const KIND = tensorFileKind(FORMAT.kind);

/** Any other file at that path stays. */
export async function removeCheckpoint(path: string): Promise<void> {
  if (await isOfKind(path, KIND)) await rm(path, { force: true });
}

export class CheckpointFile {
  readonly #path: string;
  readonly #job: string;
  readonly #access?: Access;
  #waiting?: Checkpoint;
  #writing: Promise<void> = Promise.resolve();

  /** `settings` is all that shapes the model besides the data. */
  constructor(path: string, data: Dataset, settings: object) {
    this.#path = path;
    this.#job = JSON.stringify([fingerprintOf(data), settings]);
    this.#access = data.access;
  }

  /** Refuses a path that holds some other file. Gives what to resume from, if a checkpoint was ever written. */
  async open(resume = false): Promise<Checkpoint | undefined> {
    const old = await checkReplaceable(this.#path, KIND);
    if (!resume || !old?.size) return undefined;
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
      await writeTensorFile(this.#path, FORMAT, {
        metadata,
        tensors: { stages, state },
        access: this.#access,
      });
    }));
  }

  /** Waits for the writes under way. Their failures have reached whoever asked for them. */
  async settle(): Promise<void> {
    await this.#writing.catch(() => undefined);
  }
}
