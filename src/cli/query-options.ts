// The flags that `recommend` and `similar` share.
import type { InferredOptionTypes } from 'yargs';
import { device, threads } from '../engine/options.js';
import { splitIds } from '../model/id-lists.js';
import { load, type LoadOptions, type Model } from '../model/model.js';
import type { QueryOptions } from '../model/queries.js';
import type { Templates } from '../model/templates.js';
import { flagsOf, optionsOf, splitPair } from './flags.js';
import { readJsonObject, templatesOption } from './options.js';
import { warn } from './output/terminal.js';

export const idList = { type: 'string', array: true } as const;

export const queryOptions = {
  k: { type: 'number', default: 10, requiresArg: true, describe: 'Length of a list' },
  reasons: {
    type: 'number',
    default: 3,
    requiresArg: true,
    describe: 'Most reasons for each result, 0 to 3',
  },
  format: {
    choices: ['table', 'jsonl', 'csv'],
    default: 'table',
    requiresArg: true,
    describe: 'How to print',
  },
  only: { ...idList, requiresArg: true, describe: 'Rank these courses alone: ID,ID' },
  exclude: { ...idList, requiresArg: true, describe: 'Leave these courses out: ID,ID' },
  where: { ...idList, requiresArg: true, describe: 'Keep courses with COLUMN=VALUE,VALUE; may be repeated' },
  'eligible-only': { type: 'boolean', describe: 'Keep courses whose prerequisites are in the history' },
  diversity: {
    type: 'number',
    requiresArg: true,
    describe: 'From 0 to 1: avoid repeating a teacher or topic',
  },
  ...templatesOption,
  ...flagsOf({ device, threads }),
} as const;

type QueryArgs = InferredOptionTypes<typeof queryOptions> & { model: string };

export async function readLoadOptions(args: QueryArgs): Promise<LoadOptions> {
  return {
    ...optionsOf({ device, threads }, args),
    templates: (await readJsonObject(args.templates)) as Templates,
  };
}

export async function loadModel(args: QueryArgs): Promise<Model> {
  return load(args.model, await readLoadOptions(args));
}

/** Warns of those that the model does not know, which a query skips. */
export function courseIds(model: Model, flag: string, lists: string[]): string[] {
  const ids = lists.flatMap((list) => splitIds(list, (id) => model.hasCourse(id)));
  const unknown = ids.filter((id) => !model.hasCourse(id));
  if (unknown.length) warn(`Skipped in --${flag}, as the model does not know them: ${unknown.join(', ')}`);
  return ids;
}

function readWhere(model: Model, pairs: string[]): QueryOptions['where'] {
  const columns = new Map<string, string[]>();
  for (const [column, list] of pairs.map((pair) => splitPair('where', pair))) {
    const isKnown = (id: string): boolean => model.hasValue(column, id);
    const values = splitIds(list, isKnown);
    for (const value of values) if (!isKnown(value)) warn(`No course has the ${column} "${value}".`);
    columns.set(column, [...(columns.get(column) ?? []), ...values]);
  }
  return Object.fromEntries(columns);
}

export function readQueryOptions(model: Model, args: QueryArgs): QueryOptions {
  return {
    k: args.k,
    reasons: args.reasons,
    only: args.only && courseIds(model, 'only', args.only),
    exclude: args.exclude && courseIds(model, 'exclude', args.exclude),
    where: args.where && readWhere(model, args.where),
    eligibleOnly: args['eligible-only'],
    diversity: args.diversity,
  };
}
