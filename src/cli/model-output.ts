// What `train` and `update` share: both end by writing a model.
import type { Stats } from 'node:fs';
import { access, constants, realpath, stat } from 'node:fs/promises';
import { dirname, sep } from 'node:path';
import { looksLikeTable } from '../data/tables/open.js';
import { InputError } from '../core/errors.js';
import { checkReplaceable, fileError, isOfKind } from '../core/files.js';
import { tensorFileKind } from '../core/safetensors.js';
import { REPORT_KIND } from '../evaluation/report/kind.js';
import type { Model } from '../model/model.js';
import { warn } from './output/terminal.js';

export const outOption = {
  out: { type: 'string', demandOption: true, requiresArg: true, describe: 'The model file to write' },
} as const;

/** What each flag writes. */
const KINDS = { out: tensorFileKind('model'), report: REPORT_KIND };

async function isAmong({ dev, ino }: Stats, paths: (string | undefined)[]): Promise<boolean> {
  const others = await Promise.all(paths.map((path = '') => stat(path).catch(() => undefined)));
  return others.some((other) => other?.dev === dev && other.ino === ino);
}

/** Finds out before the work, not after it, and keeps a slip of the hand from replacing any other kind of file. */
export async function checkOutput(
  path: string,
  inputs: (string | undefined)[],
  flag: keyof typeof KINDS = 'out',
): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  if (old?.isDirectory() || !path || path.endsWith(sep)) {
    throw new InputError(`--${flag} names the folder "${path}". Name a file.`);
  }
  await access(`${dirname(path)}/`, constants.W_OK).catch((error) => {
    throw fileError('write in', dirname(path), error);
  });
  const kind = KINDS[flag];
  if (await isOfKind(path, kind)) return;
  if (await isOfKind(path, KINDS.out))
    throw new InputError(`${path} is a model, which would be replaced. Name another file.`);
  if (old && (looksLikeTable(await realpath(path)) || (await isAmong(old, inputs)))) {
    throw new InputError(`${path} looks like data, which would be replaced. Name another file.`);
  }
  if (looksLikeTable(path) && (await isAmong(await stat(dirname(path)), inputs))) {
    throw new InputError(`${path} would pass for part of the data. Name another file.`);
  }
  await checkReplaceable(path, kind);
}

export async function saveModel(model: Model, path: string): Promise<void> {
  await model.save(path);
  const [learners, courses] = [model.learners, model.courses].map((count) => count.toLocaleString('en'));
  warn(`Saved ${path}: ${model.info.method}, ${learners} learners, ${courses} courses.`);
}
