// Training and updating as the library offers them: in a worker thread.
import type { Dataset, Vocabulary } from '../data/dataset.js';
import { threadCount, type Threads } from '../engine/addon.js';
import { checkFields, checkWhole, reject } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import type { Progress } from '../methods/method.js';
import { DEFAULT_METHOD, DEFAULT_SEED } from '../methods/registry.js';
import { Model } from '../model/model.js';
import type { StoredModel } from '../model/stored.js';
import { CheckpointFile } from './checkpoint.js';
import type { FitOptions } from './fit.js';
import { runTask, type TaskOptions } from './pool.js';
import type { TrainInput, TrainMessage } from './train-task.js';

export interface UpdateOptions extends Threads, TaskOptions<Progress> {}

export interface TrainOptions extends FitOptions, UpdateOptions {
  /** A file to keep the training's state in. Delete it once the model is saved. */
  checkpoint?: string;
  /** The least time between checkpoints; 2 by default. */
  checkpointSeconds?: number;
  /** Go on from the checkpoint, if there is one, to the same model as an unbroken run. */
  resume?: boolean;
}

const UPDATE_FIELDS = ['threads', 'onProgress', 'signal'];
const TRAIN_FIELDS = [
  ...['method', 'config', 'seed', 'backend', 'reasonLearners', 'checkpoint', 'checkpointSeconds', 'resume'],
  ...UPDATE_FIELDS,
];

async function inWorker(
  input: TrainInput,
  options: UpdateOptions,
  file?: CheckpointFile,
): Promise<StoredModel> {
  const diskFault = new AbortController();
  const { onProgress, signal = diskFault.signal } = options;
  if (onProgress && typeof onProgress !== 'function') reject('onProgress', 'a function', onProgress);
  if (!(signal instanceof AbortSignal)) reject('signal', 'an AbortSignal', signal);
  try {
    return await runTask<StoredModel, TrainMessage>(new URL('./train-task.js', import.meta.url), input, {
      signal: AbortSignal.any([diskFault.signal, signal]),
      onProgress(message) {
        if ('progress' in message) onProgress?.(message.progress);
        else file?.write(message.checkpoint).catch((error) => diskFault.abort(error));
      },
    });
  } finally {
    await file?.settle();
  }
}

function checkData(data: Dataset): void {
  if (!data?.histories) reject('data', 'what readData() resolves to', data);
}

export async function train(data: Dataset, options: TrainOptions = {}): Promise<Model> {
  checkData(data);
  checkFields('train', options, TRAIN_FIELDS);
  const {
    method = DEFAULT_METHOD,
    config = {},
    seed = DEFAULT_SEED,
    backend = 'native',
    reasonLearners,
  } = options;
  const { checkpoint, checkpointSeconds = 2, resume } = options;
  checkWhole('seed', seed, 0, 2 ** 31 - 1);
  if (reasonLearners !== undefined) checkWhole('reasonLearners', reasonLearners, 1, 1e6);
  if (backend !== 'native' && backend !== 'tensorflow') reject('backend', 'native or tensorflow', backend);
  if (!(checkpointSeconds >= 0)) reject('checkpointSeconds', 'a number of seconds', checkpointSeconds);
  if (checkpoint && typeof checkpoint !== 'string') reject('checkpoint', 'a path', checkpoint);
  if (resume && !checkpoint) throw new InputError('To resume, name the checkpoint file too.');

  const settings = { method, config, seed, backend, reasonLearners };
  const input = { data, options: { ...settings, threads: threadCount(options.threads) } };
  const file = checkpoint ? new CheckpointFile(checkpoint, data, settings) : undefined;
  const progress = file && { checkpointSeconds, resume: resume ? await file.read() : undefined };
  return Model.open(await inWorker({ ...input, ...progress }, options, file), { threads: options.threads });
}

function describesCourses({ relations, names }: Vocabulary, retired: Uint8Array): boolean {
  return relations.length > 0 || names.bytes.length > 0 || retired.includes(1);
}

/** A new model of today's whole data, with `model`'s networks and options. `model` itself does not change. */
export async function update(model: Model, data: Dataset, options: UpdateOptions = {}): Promise<Model> {
  if (!(model instanceof Model)) reject('model', 'what train() or load() resolves to', model);
  checkData(data);
  checkFields('update', options, UPDATE_FIELDS);
  const previous = model.share();
  // Retired courses would come back, and every name and attribute would be lost.
  if (
    describesCourses(previous.vocabulary, previous.catalogue.retired) &&
    !describesCourses(data, data.retired)
  ) {
    throw new InputError(
      'The model has a catalogue of courses, and this data has enrolments alone. Give the whole data folder, or train a new model.',
    );
  }
  const { threads = model.options.threads } = options;
  const today = await inWorker({ data, previous, options: { threads: threadCount(threads) } }, options);
  return Model.open(today, { ...model.options, threads });
}
