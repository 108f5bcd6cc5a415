// The fields of a query. The library's checks, the flags, the URL's parameters and the JSON Schema follow from here.
import { LIMITS } from '../data/limits.js';
import { InputError } from '../core/errors.js';
import {
  boolean,
  either,
  listOf,
  number,
  recordOf,
  string,
  whole,
  type Given,
  type Kind,
  type Option,
} from '../core/options.js';
import { NONE } from '../core/tensors.js';
import { splitIds } from './id-lists.js';
import type { Lookup } from './lookup.js';

export interface QueryOption<T = unknown> extends Option<T> {
  parse?(texts: string[], lookup: Lookup): T;
  /** What the addon takes for it, where that is not the value itself. */
  resolve?(value: T, lookup: Lookup, field: string): unknown;
}

const id = string('an id as a string');
const ids = (most = 2_000_000): Kind<readonly string[]> => listOf(id, most, 0, 'ids');

const parse = (texts: string[], lookup: Lookup): string[] =>
  texts.flatMap((list) => splitIds(list, (course) => lookup.course(course) !== NONE));

const courses: QueryOption<readonly string[]> = {
  ...ids(),
  parse,
  resolve: (given, lookup, field) => Uint32Array.from(lookup.courses(field, given)),
};

const where: QueryOption<Readonly<Record<string, string | readonly string[]>>> = {
  ...recordOf(either('a value or an array of them', id, ids())),
  parse(texts, lookup) {
    const columns = new Map<string, string[]>();
    for (const [, column, list] of texts.map((text) => /^(.*?)(?:=(.*))?$/s.exec(text) ?? [])) {
      if (list === undefined) throw new InputError(`--where takes NAME=VALUE, not "${column}".`);
      columns.set(column, [
        ...(columns.get(column) ?? []),
        ...splitIds(list, (value) => lookup.hasValue(column, value)),
      ]);
    }
    return Object.fromEntries(columns);
  },
  resolve(given, lookup, field) {
    const clauses = Object.entries(given).map(([column, values]) => {
      for (const value of [values].flat())
        if (!lookup.hasValue(column, value)) lookup.onUnknown?.({ field, column, id: value });
      return lookup.clause(column, [values].flat());
    });
    if (new Set(clauses.map(({ relation }) => relation)).size === clauses.length) return clauses;
    throw new InputError('where names one column in two spellings. Put its values in one list.');
  },
};

/** What to list, for anyone. */
export const LIST_OPTIONS = {
  k: { ...whole(1, 10_000), description: 'Length of the list', default: 10 },
  reasons: { ...whole(0, 3), description: 'Most reasons for each result, 0 to 3', default: 3 },
  only: { ...courses, description: 'Rank these courses alone' },
  exclude: { ...courses, description: 'Leave these courses out' },
  where: { ...where, description: 'Keep courses with any of the values in each column' },
  eligibleOnly: { ...boolean, description: 'Keep courses whose prerequisites are all in the history' },
  diversity: { ...number(0, 1), description: 'From 0 to 1: avoid repeating a teacher or topic' },
};

/** And for whom. */
export const QUERY_OPTIONS = {
  user: { ...id, description: 'A learner that the model knows' },
  history: { ...ids(LIMITS.history), parse, description: "Courses, oldest first, in place of the user's" },
  ...LIST_OPTIONS,
};

export type QueryOptions = Given<typeof LIST_OPTIONS>;
export type Query = Given<typeof QUERY_OPTIONS>;
