// One method, trained with one config and seed, and scored. What goes in beside the data and all that comes
// out is plain JSON, so a run can go to a worker thread, a queue or a cache.
import type { Dataset } from '../data/dataset.js';
import type { Threads } from '../engine/addon.js';
import { cudaStatus, type Device } from '../engine/device.js';
import { InputError } from '../core/errors.js';
import { listLength } from '../core/ragged.js';
import { fit } from '../jobs/fit.js';
import type { Holdout } from '../methods/holdout.js';
import type { LogEntry, Progress, Run } from '../methods/method.js';
import { Recommender, type Recommends } from '../methods/recommender.js';
import { placeTargets, type Only } from '../methods/validation.js';
import { explanationQuality, type ExplanationQuality } from './explanations.js';
import { sampleNegatives } from './negatives.js';
import { split, type SplitOptions } from './splits.js';

export interface RunSpec {
  method: string;
  config: object;
  /** Of the training. That of `split` also draws the negatives and the learners whose reasons are judged. */
  seed: number;
  split: SplitOptions;
  cutoffs: number[];
  negatives?: number;
  /** How many learners' reasons to judge. */
  explain: number;
  backend: Run['backend'];
  device: Device;
}

/** What lists of one length found: hit i is learner `learners[i]`'s, at `places[i]`. */
export interface Hits {
  k: number;
  learners: number[];
  places: number[];
  /** The share of the courses on offer that are in somebody's list. */
  coverage: number;
}

export interface RunResult {
  /** Every setting, defaults included. */
  config: object;
  trainSeconds: number;
  log: LogEntry[];
  /** How many courses each tested learner had to be found. */
  targets: number[];
  /** For each cut-off. */
  full: Hits[];
  sampled?: Hits[];
  explanations?: ExplanationQuality;
}

export interface RunInput extends Threads {
  data: Dataset;
  spec: RunSpec;
}

/** Each length is asked for by itself, since a search may go further for a longer list. */
export function findHits(recommender: Recommends, holdout: Holdout, k: number, only?: Only): Hits {
  const { retired } = holdout.train;
  const listed = new Uint8Array(retired.length);
  const hits: Hits = { k, learners: [], places: [], coverage: 0 };
  for (const { index, courses, places } of placeTargets(recommender, holdout, k, only)) {
    for (const course of courses) listed[course] = 1;
    for (const place of places.filter((place) => place < k)) {
      hits.learners.push(index);
      hits.places.push(place);
    }
  }
  const count = (flags: Uint8Array): number => flags.reduce((sum, flag) => sum + flag, 0);
  return { ...hits, coverage: count(listed) / Math.max(1, retired.length - count(retired)) };
}

export default async function run(
  { data, spec, threads }: RunInput,
  report?: (progress: Progress) => void,
): Promise<RunResult> {
  const { method, config, seed, backend, device, cutoffs, negatives, explain } = spec;
  const noGpu = device === 'cuda' && cudaStatus().problem;
  if (noGpu) throw new InputError(noGpu); // now, not after the training
  const holdout = split(data, spec.split);
  const { train, learners, targets } = holdout;

  const started = performance.now();
  const { info, catalogue, tensors } = await fit(
    train,
    { method, config, seed, backend, threads },
    { report },
  );
  const trainSeconds = (performance.now() - started) / 1000;

  const recommender = await Recommender.open({ ...info, catalogue, tensors, device, threads });
  try {
    const result: RunResult = {
      config: info.config,
      trainSeconds,
      log: info.log,
      targets: Array.from(learners, (_, i) => listLength(targets, i)),
      full: cutoffs.map((k) => findHits(recommender, holdout, k)),
    };
    if (negatives) {
      const only = sampleNegatives(holdout, negatives, spec.split.seed);
      result.sampled = cutoffs.map((k) => findHits(recommender, holdout, k, only));
    }
    if (explain) {
      const sample = { size: explain, seed: spec.split.seed };
      result.explanations = explanationQuality(recommender, { data: train, catalogue }, learners, sample);
    }
    return result;
  } finally {
    recommender.close();
  }
}
