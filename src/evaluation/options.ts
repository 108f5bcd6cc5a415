// What evaluate() takes, checked and completed before any training starts.
import { z } from 'zod';
import type { Dataset } from '../data/dataset.js';
import { MAX_THREADS } from '../engine/addon.js';
import { InputError } from '../core/errors.js';
import { parseConfig } from '../methods/config.js';
import type { Progress } from '../methods/method.js';
import { whole } from '../methods/numbers.js';
import { DEFAULT_METHOD, DEFAULT_SEED } from '../methods/registry.js';
import { withSetting } from '../methods/setting-names.js';
import { PARTS, PROTOCOLS, type Part, type Protocol, type SplitOptions } from './splits.js';

export interface Contender {
  method: string;
  /** Its name in the results, where one method enters twice. */
  label?: string;
  config?: object;
  /** Values to try for each setting, by dotted name. The best combination on the validation part is tested. */
  grid?: Record<string, unknown[]>;
}

export interface EvaluateOptions {
  methods?: (string | Contender)[];
  /** By default `date` if a date is given, `last` if the data is ordered, and else `random`. */
  protocol?: Protocol;
  /** Where the test part starts. A text is an ISO date, in UTC unless it says otherwise. */
  date?: string | Date;
  /** Tune on `validation`, and keep `test`, the default, for the end. */
  part?: Part;
  /** Rank the targets among this many sampled courses, as well as among all. */
  negatives?: number;
  cutoffs?: number[];
  /** Draws the split, and is the first seed of training. */
  seed?: number;
  /** How many times to train each method on that split. */
  seeds?: number;
  /** How many learners' reasons to judge; 0 for none. */
  explain?: number;
  backend?: 'native' | 'tensorflow';
  device?: 'cpu' | 'cuda';
  /** In all. */
  threads?: number;
  /** The most runs side by side, each holding a model in memory; by default, one for each thread. */
  workers?: number;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

const MAX_GRID = 1000;

const contenderSchema = z.preprocess(
  (given) => (typeof given === 'string' ? { method: given } : given),
  z.strictObject({
    method: z.string(),
    label: z.string().optional(),
    config: z.looseObject({}).default({}),
    grid: z.record(z.string(), z.array(z.unknown()).min(1)).default({}),
  }),
);

const schema = z.strictObject({
  methods: z.array(contenderSchema).min(1).max(100).prefault([DEFAULT_METHOD]),
  protocol: z.enum(PROTOCOLS).optional(),
  date: z
    .union(
      [z.date(), z.iso.date(), z.iso.datetime({ offset: true })],
      'expected a date such as 2024-09-01 or 2024-09-01T08:00:00Z',
    )
    .optional(),
  part: z.enum(PARTS).default('test'),
  negatives: whole(1, 10_000).optional(),
  cutoffs: z.array(whole(1, 1000)).min(1).max(50).default([10]),
  seed: whole(0, 2 ** 31 - 101).default(DEFAULT_SEED),
  seeds: whole(1, 100).default(1),
  explain: whole(0, 100_000).default(500),
  backend: z.enum(['native', 'tensorflow']).default('native'),
  device: z.enum(['cpu', 'cuda']).default('cpu'),
  threads: whole(1, MAX_THREADS).optional(),
  workers: whole(1, MAX_THREADS).optional(),
  onProgress: z
    .custom<(progress: Progress) => void>((given) => typeof given === 'function', 'expected a function')
    .optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/** One combination of a grid's values, and the config that it makes. */
export interface GridPoint {
  settings: Record<string, unknown>;
  config: object;
}

export interface Entry {
  method: string;
  label: string;
  /** One, if there is no grid. */
  points: GridPoint[];
}

export type Plan = Omit<
  z.output<typeof schema>,
  'methods' | 'protocol' | 'date' | 'part' | 'seed' | 'seeds'
> & {
  entries: Entry[];
  split: SplitOptions;
  seeds: number[];
};

async function entryOf({
  method,
  label = method,
  config,
  grid,
}: z.output<typeof contenderSchema>): Promise<Entry> {
  let points: GridPoint[] = [{ settings: {}, config }];
  for (const [name, values] of Object.entries(grid)) {
    if (points.length * values.length > MAX_GRID) {
      throw new InputError(`The grid of ${method} has over ${MAX_GRID} combinations. Try fewer values.`);
    }
    points = points.flatMap((point) =>
      values.map((value) => ({
        settings: { ...point.settings, [name]: value },
        config: withSetting(point.config, name.split('.'), value),
      })),
    );
  }
  for (const point of points) await parseConfig(method, point.config);
  return { method, label, points };
}

export async function planOf(data: Dataset, options: EvaluateOptions): Promise<Plan> {
  const parsed = schema.safeParse(options);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    throw new InputError(
      `In the ${path.length ? `option ${path.join('.')}` : 'options'} of evaluate: ${message}.`,
    );
  }
  const { methods, protocol: given, date, part, seed, seeds, cutoffs, ...rest } = parsed.data;
  const protocol = given ?? (date ? 'date' : data.ordered ? 'last' : 'random');
  if (date && protocol !== 'date')
    throw new InputError(`The protocol "${protocol}" takes no date. Leave out one of them.`);
  const entries = await Promise.all(methods.map(entryOf));
  const twice = entries.find(({ label }, i) => entries.findIndex((other) => other.label === label) < i);
  if (twice) throw new InputError(`"${twice.label}" is named twice among the methods. Name it once.`);
  return {
    ...rest,
    entries,
    split: { protocol, part, seed, ...(date && { date: new Date(date).getTime() }) },
    seeds: Array.from({ length: seeds }, (_, i) => seed + i),
    cutoffs: [...new Set(cutoffs)].sort((a, b) => a - b),
  };
}
