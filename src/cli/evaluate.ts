import { basename, resolve } from 'node:path';
import { checkRecord } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { replaceFile } from '../core/files.js';
import { READ_OPTIONS } from '../data/reader/options.js';
import { listOf, string } from '../core/options.js';
import { renderReport, type Contender, type Evaluation } from '../evaluation/index.js';
import { EVALUATE_OPTIONS } from '../evaluation/options.js';
import { REPORT_KIND } from '../evaluation/report/kind.js';
import type { Runner } from '../evaluation/workers.js';
import { sharedFile } from '../jobs/queue/shared-file.js';
import { DEFAULT_METHOD, loadMethod, METHOD_NAMES } from '../methods/registry.js';
import { command } from './command.js';
import { dataOptions, readDataArgument } from './data-options.js';
import { flagsOf, optionsOf, splitPair } from './flags.js';
import { checkOutput } from './model-output.js';
import { configOptions, readConfig } from './options.js';
import { print, warn } from './output/terminal.js';
import { queueOption, queueRunner, withQueue } from './queue.js';

const REPORT_CUTOFFS = [5, 10, 20, 50];

const text = { type: 'string', requiresArg: true } as const;

const OPTIONS = {
  method: {
    ...listOf(string()),
    description: `One or more of ${METHOD_NAMES.join(', ')}, as A,B`,
    otherwise: `${DEFAULT_METHOD}; none with --model or --lists`,
  },
  ...EVALUATE_OPTIONS,
  cutoffs: { ...EVALUATE_OPTIONS.cutoffs, otherwise: `10; with --report ${REPORT_CUTOFFS}` },
};

const flags = {
  ...flagsOf(OPTIONS),
  ...configOptions,
  grid: {
    ...text,
    array: true,
    describe: 'Values to choose from on validation, as NAME=A,B; may be repeated',
  },
  json: { type: 'boolean', describe: 'Print JSON instead of tables' },
  report: { ...text, describe: 'Also write an HTML report with plots to this file' },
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

function ownerOf(name: string, methods: readonly string[]): string {
  const [first] = name.split('.');
  if (METHOD_NAMES.includes(first)) return first;
  if (methods.length === 1) return methods[0];
  throw new InputError(
    `With several methods, say whose setting "${name}" is, as in ${methods.at(-1)}.${name}.`,
  );
}

/** A setting may stand under its method's name, and must where there are several. */
function contendersOf(
  methods: readonly string[],
  config: Record<string, unknown>,
  grid: string[] = [],
): Contender[] {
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
  describe: 'Compare methods, models or lists on enrolments hidden from their training',
  builder: (yargs) =>
    yargs
      .positional('data', { type: 'string', demandOption: true })
      .options(flags)
      .alias('cutoffs', 'k')
      .epilogue('With several methods, put each setting under its method: --set ease.penalty=100.'),
  async handler(args) {
    const { report } = args;
    const { method: named, ...options } = optionsOf(OPTIONS, args, report ? { cutoffs: REPORT_CUTOFFS } : {});
    const { models = [], lists = [], test } = options;
    const method = named ?? (models.length + lists.length > 0 ? [] : [DEFAULT_METHOD]);
    if (method.length === 0 && (args.config ?? args.set ?? args.grid))
      throw new InputError('Settings are for a method to train. Name one with --method.');
    const [{ evaluate }, { describeSetup, tablesOf }, { formatTable }, { withProgress }] = await Promise.all([
      import('../evaluation/evaluate.js'),
      import('../evaluation/tables.js'),
      import('./output/table.js'),
      import('./output/progress.js'),
    ]);
    await Promise.all(method.map(loadMethod));
    const methods = contendersOf(method, await readConfig(args), args.grid);
    if (report !== undefined)
      await checkOutput(report, [args.data, args.config, test as string | undefined, ...lists], 'report');
    const data = await readDataArgument(args.data, args);

    const run = (runner?: Runner): Promise<Evaluation> =>
      withProgress((onProgress) =>
        evaluate(data, { ...options, methods, onProgress, onWarning: warn }, runner),
      );
    const evaluation = await (args.queue === undefined
      ? run()
      : withQueue(args.queue, (queue) =>
          run(queueRunner(queue, sharedFile(args.data, optionsOf(READ_OPTIONS, args), data))),
        ));

    const tables = tablesOf(evaluation).map(
      ({ title, header, rows }) => `\n${title}\n${formatTable(header, rows)}`,
    );
    await print(
      args.json ? `${JSON.stringify(evaluation)}\n` : `${describeSetup(evaluation)}\n${tables.join('')}`,
    );
    if (!report) return;
    await replaceFile(report, await renderReport(evaluation, basename(resolve(args.data))), {
      kind: REPORT_KIND,
    });
    warn(`Saved ${report}.`);
  },
});
