// Training and updating as the library offers them: in a worker thread.
import type { Dataset, Vocabulary } from '../data/dataset.js';
import { threadCount } from '../engine/addon.js';
import { reject } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import { Model } from '../model/model.js';
import type { StoredModel } from '../model/stored.js';
import { CheckpointFile } from './checkpoint.js';
import { TRAIN_OPTIONS, UPDATE_OPTIONS, type TrainOptions, type UpdateOptions } from './options.js';
import { runTask } from './pool.js';
import type { TrainInput, TrainMessage } from './train-task.js';

async function inWorker(
  input: TrainInput,
  options: UpdateOptions,
  file?: CheckpointFile,
): Promise<StoredModel> {
  const diskFault = new AbortController();
  const { onProgress, signal = diskFault.signal } = options;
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
  const {
    method,
    config = {},
    seed,
    backend,
    reasonLearners,
    checkpoint,
    checkpointSeconds,
    resume,
  } = checkOptions('train', TRAIN_OPTIONS, options);
  if (resume && !checkpoint) throw new InputError('To resume, name the checkpoint file too.');

  const settings = { method, config, seed, backend, reasonLearners };
  const input = { data, options: { ...settings, threads: threadCount(options.threads) } };
  const file = checkpoint ? new CheckpointFile(checkpoint, data, settings) : undefined;
  const progress = file && { checkpointSeconds, resume: await file.open(resume) };
  return Model.open(await inWorker({ ...input, ...progress }, options, file), { threads: options.threads });
}

function describesCourses({ relations, names }: Vocabulary, retired: Uint8Array): boolean {
  return relations.length > 0 || names.bytes.length > 0 || retired.includes(1);
}

/** A new model of today's whole data, with `model`'s networks and options. `model` itself does not change. */
export async function update(model: Model, data: Dataset, options: UpdateOptions = {}): Promise<Model> {
  if (!(model instanceof Model)) reject('model', 'what train() or load() resolves to', model);
  checkData(data);
  checkOptions('update', UPDATE_OPTIONS, options);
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
