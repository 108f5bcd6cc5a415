// Methods against each other on one split: settings chosen on the validation part, then each seed tested.
import { courseCount, learnerCount, type Dataset } from '../data/dataset.js';
import { reject } from '../core/checks.js';
import type { LogEntry } from '../methods/method.js';
import type { ExplanationQuality } from './explanations.js';
import { planOf, type Entry, type EvaluateOptions, type Plan } from './options.js';
import type { RunResult, RunSpec } from './run.js';
import { split, type Part, type Protocol } from './splits.js';
import { meanExplanations, meanNdcg, rankingFigures, type Figures, type Ranking } from './summary.js';
import { workerRunner, type Runner } from './workers.js';

export interface Trial {
  settings: Record<string, unknown>;
  /** On the validation part, at the evaluation's `mainCutoff`. */
  ndcg: number;
  chosen: boolean;
}

export interface MethodResult {
  method: string;
  label: string;
  /** Every setting, defaults included. */
  config: object;
  /** What `metrics` ranks the targets among: all courses, or sampled ones. The two are never comparable. */
  ranking: Ranking;
  metrics: Figures;
  /** Where `ranking` is sampled: the same models against all courses. */
  fullRankingMetrics?: Figures;
  explanations?: ExplanationQuality;
  grid?: Trial[];
  runs: { seed: number; trainSeconds: number; log: LogEntry[] }[];
}

export interface Evaluation {
  protocol: Protocol;
  date?: string;
  part: Part;
  ranking: Ranking;
  negatives?: number;
  cutoffs: number[];
  /** 10 if that is among the cut-offs, else the first. */
  mainCutoff: number;
  seeds: number[];
  data: {
    learners: number;
    courses: number;
    trainingEnrolments: number;
    testedLearners: number;
    targets: number;
  };
  results: MethodResult[];
}

type Setup = Omit<Evaluation, 'results'>;
type RunSeeds = (entry: Entry, changes: Partial<RunSpec> & Pick<RunSpec, 'config'>) => Promise<RunResult[]>;

function setupOf(data: Dataset, plan: Plan): Setup {
  const { negatives, cutoffs, seeds } = plan;
  const { protocol, part, date } = plan.split;
  const { train, learners, targets } = split(data, plan.split);
  return {
    protocol,
    date: date === undefined ? undefined : new Date(date).toISOString(),
    part,
    ranking: negatives ? 'sampled' : 'full',
    negatives,
    cutoffs,
    mainCutoff: cutoffs.includes(10) ? 10 : cutoffs[0],
    seeds,
    data: {
      learners: learnerCount(data),
      courses: courseCount(data),
      trainingEnrolments: train.histories.values.length,
      testedLearners: learners.length,
      targets: targets.values.length,
    },
  };
}

/** Progress is that of one run at a time: whichever speaks first, until it ends. */
function seedRunner(plan: Plan, runner: Runner, signal: AbortSignal): RunSeeds {
  const { split, cutoffs, negatives, explain, backend, device, seeds, onProgress } = plan;
  let speaking: RunSpec | undefined;
  return ({ method, label }, changes) =>
    Promise.all(
      seeds.map(async (seed) => {
        const spec = { method, seed, split, cutoffs, negatives, explain, backend, device, ...changes };
        const name = seeds.length > 1 ? `${label}, seed ${seed}` : label;
        const result = await runner(spec, {
          signal,
          onProgress(progress) {
            if ((speaking ??= spec) === spec)
              onProgress?.({ ...progress, stage: `${name}: ${progress.stage}` });
          },
        });
        if (speaking === spec) speaking = undefined;
        return result;
      }),
    );
}

async function runEntry(
  entry: Entry,
  plan: Plan,
  setup: Setup,
  runSeeds: RunSeeds,
): Promise<{ runs: RunResult[]; grid?: Trial[] }> {
  const { points } = entry;
  if (points.length === 1) return { runs: await runSeeds(entry, { config: points[0].config }) };

  const testFollows = setup.part === 'test';
  const trial: Partial<RunSpec> = {
    split: { ...plan.split, part: 'validation' },
    cutoffs: [setup.mainCutoff],
    explain: 0,
  };
  const trials = await Promise.all(
    points.map(({ config }) => runSeeds(entry, { ...(testFollows && trial), config })),
  );
  const scores = trials.map((runs) => meanNdcg(runs, setup.ranking, setup.mainCutoff));
  const best = scores.indexOf(Math.max(...scores));
  return {
    runs: testFollows ? await runSeeds(entry, { config: points[best].config }) : trials[best],
    grid: points.map(({ settings }, i) => ({ settings, ndcg: scores[i], chosen: i === best })),
  };
}

/** `runner` takes the runs elsewhere than to this machine's worker threads. */
export async function evaluate(
  data: Dataset,
  options: EvaluateOptions = {},
  runner?: Runner,
): Promise<Evaluation> {
  if (!data?.histories) reject('data', 'what readData() resolves to', data);
  const plan = await planOf(data, options);
  const setup = setupOf(data, plan);
  const { ranking, seeds } = setup;

  const runCount = plan.entries.reduce((sum, { points }) => sum + points.length * seeds.length, 0);
  const done = new AbortController();
  const runSeeds = seedRunner(
    plan,
    runner ?? workerRunner(data, Math.min(runCount, plan.workers ?? Infinity), plan.threads),
    AbortSignal.any([done.signal, plan.signal ?? done.signal]),
  );

  const resultOf = async (entry: Entry): Promise<MethodResult> => {
    const { runs, grid } = await runEntry(entry, plan, setup, runSeeds);
    return {
      method: entry.method,
      label: entry.label,
      config: runs[0].config,
      ranking,
      metrics: rankingFigures(runs, ranking, plan.split.seed),
      fullRankingMetrics: ranking === 'sampled' ? rankingFigures(runs, 'full', plan.split.seed) : undefined,
      explanations: meanExplanations(runs),
      grid,
      runs: runs.map(({ trainSeconds, log }, i) => ({ seed: seeds[i], trainSeconds, log })),
    };
  };
  try {
    return { ...setup, results: await Promise.all(plan.entries.map(resultOf)) };
  } finally {
    done.abort(); // if one run has failed, the others stop
  }
}
