// `where` and `boost`: their shapes, and the clauses that the addon takes for them.
import { InputError } from '../core/errors.js';
import { either, fields, listOf, number, recordOf, string } from '../core/options.js';
import type { Clause, ListOptions } from '../methods/recommender.js';
import { findColumn, type Column } from './columns.js';
import type { Lookup } from './lookup.js';
import type { QueryOption } from './query-options.js';
import { parseBoosts, parseWhere } from './rule-text.js';

type Values = string | readonly string[];

export interface Limits {
  /** None of these values. A course with no value at all passes. */
  not?: Values;
  /** Inclusive, on a column of numbers. A course with no number fails. */
  min?: number;
  max?: number;
}

/** A course must meet what is asked of each column. Values match in any letter case. */
export type Where = Readonly<Record<string, Values | Limits>>;

export interface Boost {
  where: Where;
  /** In the score's units; negative to move down. */
  by: number;
}

const MAX_BOOSTS = 50;

const value = string('a value as a string');
const values = listOf(value, 2_000_000, 0, 'values');
const limits = fields({
  not: either('a value or an array of them', value, values),
  min: number(),
  max: number(),
});
const shape = recordOf(either('a value, an array of them, or not, min and max', value, values, limits));

function isLimits(asked: Values | Limits): asked is Limits {
  return typeof asked === 'object' && !Array.isArray(asked);
}

function clausesOf(where: Where, lookup: Lookup, field: string): Clause[] {
  const clauses: Clause[] = [];
  const named = new Set<Column>();
  for (const [heading, asked] of Object.entries(where)) {
    const column = findColumn(lookup.stored, heading, field);
    if (named.has(column))
      throw new InputError(`${field} names one column in two spellings. Put its values in one list.`);
    named.add(column);
    const anyOf = (given: Values): Clause => {
      const ids = typeof given === 'string' ? [given] : given;
      if (lookup.onUnknown)
        for (const id of ids) if (!column.has(id)) lookup.onUnknown({ field, column: heading, id });
      return column.anyOf(ids);
    };
    if (!isLimits(asked)) {
      clauses.push(anyOf(asked));
      continue;
    }
    const { not, min = -Infinity, max = Infinity } = asked;
    if (not !== undefined) {
      const clause = anyOf(not);
      clauses.push({ ...clause, negated: !clause.negated });
    }
    if (min === -Infinity && max === Infinity) continue;
    const range = column.between(min, max);
    if (!range)
      throw new InputError(`${field} gives a range for "${heading}", which is not a numeric column.`);
    if (min > max) throw new InputError(`${field} gives "${heading}" a min above its max.`);
    clauses.push(range);
  }
  return clauses;
}

export const where: QueryOption<Where> = { ...shape, parse: parseWhere, resolve: clausesOf };

export const boost: QueryOption<readonly Boost[]> = {
  ...listOf(fields({ where: shape, by: number(-1e9, 1e9) }, ['where', 'by']), MAX_BOOSTS, 0, 'rules'),
  parse: parseBoosts,
  resolve: (rules, lookup, field): ListOptions['boost'] => ({
    rules: rules.map((rule) => ({ where: clausesOf(rule.where, lookup, field) })),
    by: new Float64Array(rules.map(({ by }) => by)),
  }),
};
