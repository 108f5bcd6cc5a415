// Evaluations on the real data sets, with every finished run kept on disk.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../../dist/core/files.js';
import { flatten } from '../../dist/core/tensors.js';
import { evaluate } from '../../dist/evaluation/evaluate.js';
import type { RunResult } from '../../dist/evaluation/run.js';
import type { Table } from '../../dist/evaluation/tables.js';
import { workerRunner, type Runner } from '../../dist/evaluation/workers.js';
import {
  readData,
  type Contender,
  type Dataset,
  type EvaluateOptions,
  type Evaluation,
} from '../../dist/index.js';
import { parseConfig } from '../../dist/methods/config.js';

export interface Experiment {
  title: string;
  dataSets: string[];
  options: Pick<EvaluateOptions, 'protocol' | 'negatives' | 'cutoffs' | 'seeds'>;
  contenders(dataSet: string): Contender[];
  tables(evaluation: Evaluation, dataSet: string): Table[];
}

export interface LabOptions {
  dataFolder: string;
  cacheFolder: string;
  /** Runs side by side, on one thread each. */
  workers: number;
  /** Only these methods, if given. */
  methods?: string[];
  /** At most this many, if given. */
  seeds?: number;
}

function fingerprint({ histories, views, facts, retired }: Dataset): string {
  const hash = createHash('sha256');
  for (const [, array] of flatten({ histories, views, facts, retired })) hash.update(array);
  return hash.digest('hex');
}

/** The same result at these cut-offs alone, if it has them all. */
function narrowed(result: RunResult, cutoffs: number[]): RunResult | undefined {
  const [full, sampled] = [result.full, result.sampled].map((all) =>
    all?.filter(({ k }) => cutoffs.includes(k)),
  );
  return full?.length === cutoffs.length ? { ...result, full, sampled } : undefined;
}

/** Keyed by the whole config, so that experiments share a run however they spell it, and a new default misses. */
export function cached(runner: Runner, data: Dataset, folder: string): Runner {
  const dataHash = fingerprint(data);
  return async (spec, options) => {
    const { cutoffs, method, seed, ...rest } = spec;
    const key = JSON.stringify([dataHash, { ...rest, config: await parseConfig(method, spec.config) }]);
    const file = join(
      folder,
      `${method}-${seed}-${createHash('sha256').update(key).digest('hex').slice(0, 16)}.json`,
    );
    const known = existsSync(file) && narrowed(JSON.parse(await readFile(file, 'utf8')), cutoffs);
    const result = known || (await runner(spec, options));
    if (!known) {
      await mkdir(folder, { recursive: true });
      await replaceFile(file, JSON.stringify(result));
    }
    const how = known ? 'from the cache' : `trained in ${result.trainSeconds.toFixed(0)} s`;
    console.error(`${method} ${JSON.stringify(spec.config)}, seed ${seed}: ${how}`);
    return result;
  };
}

export async function conduct(experiment: Experiment, dataSet: string, lab: LabOptions): Promise<Table[]> {
  const methods = experiment
    .contenders(dataSet)
    .filter(({ method }) => lab.methods?.includes(method) ?? true);
  if (methods.length === 0) return [];
  const data = await readData(join(lab.dataFolder, dataSet));
  const runner = cached(workerRunner(data, lab.workers, lab.workers), data, lab.cacheFolder);
  const seeds = Math.min(experiment.options.seeds ?? 1, lab.seeds ?? Infinity);
  return experiment.tables(await evaluate(data, { ...experiment.options, methods, seeds }, runner), dataSet);
}
