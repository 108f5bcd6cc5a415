import { basename, resolve } from 'node:path';
import { checkRecord } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { replaceFile } from '../core/files.js';
import { renderReport, type Contender, type Evaluation } from '../evaluation/index.js';
import type { Runner } from '../evaluation/workers.js';
import { sharedFile } from '../jobs/queue/shared-file.js';
import { DEFAULT_METHOD, DEFAULT_SEED, loadMethod, METHOD_NAMES } from '../methods/registry.js';
import { command } from './command.js';
import { dataOptions, readDataArgument, readOptionsOf } from './data-options.js';
import { checkOutput } from './model-output.js';
import {
  backendOption,
  commaList,
  configOptions,
  deviceOption,
  readConfig,
  splitPair,
  threadsOption,
} from './options.js';
import { print, warn } from './output/terminal.js';
import { queueOption, queueRunner, withQueue } from './queue.js';

const REPORT_CUTOFFS = [5, 10, 20, 50];

const text = { type: 'string', requiresArg: true } as const;
const count = { type: 'number', requiresArg: true } as const;

const options = {
  method: {
    ...commaList,
    default: [DEFAULT_METHOD] as string[],
    describe: `One or more of ${METHOD_NAMES.join(', ')}, as A,B`,
  },
  protocol: {
    choices: ['random', 'last', 'date'],
    requiresArg: true,
    describe: 'Which enrolments to hide',
    defaultDescription: 'last, if there is an order',
  },
  date: { ...text, describe: 'Test the enrolments from this date on, as 2024-09-01' },
  part: {
    choices: ['test', 'validation'],
    default: 'test',
    requiresArg: true,
    describe: 'Which part to score; tune on validation',
  },
  negatives: { ...count, describe: 'Rank among this many sampled courses, as well as among all' },
  cutoffs: {
    ...commaList,
    alias: 'k',
    coerce: (lists: string[]): number[] => commaList.coerce(lists).map(Number),
    describe: 'Lengths of list, as 5,10',
    defaultDescription: `10; with --report ${REPORT_CUTOFFS}`,
  },
  seeds: { ...count, default: 1, describe: 'How many times to train each method' },
  seed: { ...count, default: DEFAULT_SEED, describe: 'Draws the split, and is the first seed of training' },
  ...configOptions,
  grid: {
    ...text,
    array: true,
    describe: 'Values to choose from on validation, as NAME=A,B; may be repeated',
  },
  explain: { ...count, describe: "How many learners' reasons to judge", defaultDescription: '500' },
  json: { type: 'boolean', describe: 'Print JSON instead of tables' },
  report: { ...text, describe: 'Also write an HTML report with plots to this file' },
  ...backendOption,
  ...deviceOption,
  ...threadsOption,
  workers: { ...count, describe: 'The most runs side by side', defaultDescription: 'one a thread' },
  ...queueOption,
  ...dataOptions,
} as const;

function gridValues(list: string): unknown[] {
  try {
    return JSON.parse(`[${list}]`);
  } catch {
    return list.split(','); // bare words
  }
}

function ownerOf(name: string, methods: string[]): string {
  const [first] = name.split('.');
  if (METHOD_NAMES.includes(first)) return first;
  if (methods.length === 1) return methods[0];
  throw new InputError(
    `With several methods, say whose setting "${name}" is, as in ${methods.at(-1)}.${name}.`,
  );
}

/** A setting may stand under its method's name, and must where there are several. */
function contendersOf(methods: string[], config: Record<string, unknown>, grid: string[] = []): Contender[] {
  const axes = grid.map((pair) => splitPair('grid', pair));
  const stray = axes.find(([name]) => !methods.includes(ownerOf(name, methods)));
  if (stray) throw new InputError(`--grid ${stray[0]} is for a method that --method does not name.`);
  return methods.map((method) => {
    if (method in config) checkRecord(`the settings of ${method}`, config[method]);
    const own = ([name]: [string, unknown]): boolean => ownerOf(name, methods) === method;
    const settings = Object.entries(config)
      .filter(own)
      .map(([name, value]) => (name === method ? value : { [name]: value }));
    const values = axes
      .filter(own)
      .map(([name, list]) => [name.replace(new RegExp(`^${method}\\.`), ''), gridValues(list)]);
    return { method, config: Object.assign({}, ...settings), grid: Object.fromEntries(values) };
  });
}

export const evaluate = command({
  command: 'evaluate <data>',
  describe: 'Compare methods on enrolments hidden from their training',
  builder: (yargs) =>
    yargs
      .positional('data', { type: 'string', demandOption: true })
      .options(options)
      .epilogue('With several methods, put each setting under its method: --set ease.penalty=100.'),
  async handler(args) {
    const {
      protocol,
      date,
      part,
      negatives,
      seed,
      seeds,
      explain,
      backend,
      device,
      threads,
      workers,
      report,
    } = args;
    const [{ evaluate }, { describeSetup, tablesOf }, { formatTable }, { withProgress }] = await Promise.all([
      import('../evaluation/evaluate.js'),
      import('../evaluation/tables.js'),
      import('./output/table.js'),
      import('./output/progress.js'),
    ]);
    await Promise.all(args.method.map(loadMethod));
    const methods = contendersOf(args.method, await readConfig(args), args.grid);
    if (report !== undefined) await checkOutput(report, [args.data, args.config], 'report');
    const data = await readDataArgument(args.data, args);

    const cutoffs = args.cutoffs ?? (report ? REPORT_CUTOFFS : undefined);
    const what = { methods, protocol, date, part, negatives, cutoffs, seed, seeds, explain };
    const run = (runner?: Runner): Promise<Evaluation> =>
      withProgress((onProgress) =>
        evaluate(data, { ...what, backend, device, threads, workers, onProgress }, runner),
      );
    const evaluation = await (args.queue === undefined
      ? run()
      : withQueue(args.queue, (queue) =>
          run(queueRunner(queue, sharedFile(args.data, readOptionsOf(args), data))),
        ));

    const tables = tablesOf(evaluation).map(
      ({ title, header, rows }) => `\n${title}\n${formatTable(header, rows)}`,
    );
    await print(
      args.json ? `${JSON.stringify(evaluation)}\n` : `${describeSetup(evaluation)}\n${tables.join('')}`,
    );
    if (!report) return;
    await replaceFile(report, await renderReport(evaluation, basename(resolve(args.data))));
    warn(`Saved ${report}.`);
  },
});
