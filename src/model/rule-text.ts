// `where` and `boost` as they are typed in a flag or a URL. Their checks follow.
import { InputError } from '../core/errors.js';
import { columnOf, findColumn } from './columns.js';
import { splitIds } from './id-lists.js';
import type { Lookup } from './lookup.js';
import type { Boost, Limits, Where } from './rules.js';

/** What one or more conditions ask of a column. */
type Asked = Pick<Limits, 'min' | 'max'> & { any?: string[]; not?: string[] };

const OPERATOR = /\.(?:not|min|max)=|[!<>]=|[=<>]/g;
/** So many are tried as the end of the column's name. */
const MAX_OPERATORS = 10;

function parseJson<T>(text: string, field: string): T {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${field} is not valid JSON: ${(error as Error).message}.`);
  }
}

function parseBound(text: string, whole: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new InputError(`"${text}" is not a number, in "${whole}".`);
}

/** The least step away from a number, which makes a strict bound an inclusive one. */
function step(bound: number): number {
  return Math.max(Math.abs(bound) * Number.EPSILON, Number.MIN_VALUE);
}

function parseCondition(text: string, lookup: Lookup, field: string): [string, Asked] {
  // A column's name may hold an operator too.
  const operators = [...text.matchAll(OPERATOR)].slice(0, MAX_OPERATORS);
  const found = operators.find(({ index }) => columnOf(lookup.stored, text.slice(0, index))) ?? operators[0];
  if (!found?.index)
    throw new InputError(`${field} takes COLUMN=VALUE, COLUMN!=VALUE or COLUMN=MIN..MAX, not "${text}".`);
  const [operator] = found;
  const heading = text.slice(0, found.index).trim();
  const rest = text.slice(found.index + operator.length);
  const column = findColumn(lookup.stored, heading, field);
  const values = (): string[] => splitIds(rest, (value) => column.has(value));
  if (operator === '!=' || operator === '.not=') return [heading, { not: values() }];
  if (operator === '=') {
    const ends = rest.split('..');
    const isRange =
      ends.length === 2 && ends.some(Boolean) && ends.every((end) => Number.isFinite(Number(end)));
    if (!isRange || column.has(rest)) return [heading, { any: values() }];
    const [min, max] = ends.map((end) => (end.trim() ? Number(end) : undefined));
    return [heading, { min, max }];
  }
  const bound = parseBound(rest, text);
  const gap = operator.length === 1 ? step(bound) : 0;
  return [heading, /^(>|\.min)/.test(operator) ? { min: bound + gap } : { max: bound - gap }];
}

function joined(a?: string[], b?: string[]): string[] | undefined {
  return a && b ? a.concat(b) : (a ?? b);
}

function tighter(pick: (a: number, b: number) => number, a?: number, b?: number): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : pick(a, b);
}

/** Each text is one condition, or a JSON object. */
export function parseWhere(texts: string[], lookup: Lookup, field = 'where'): Where {
  const isJson = (text: string): boolean => text.startsWith('{');
  const columns = new Map<string, Asked>();
  for (const text of texts.filter((text) => !isJson(text))) {
    const [heading, more] = parseCondition(text, lookup, field);
    const { any, not, min, max } = columns.get(heading) ?? {};
    columns.set(heading, {
      any: joined(any, more.any),
      not: joined(not, more.not),
      min: tighter(Math.max, min, more.min),
      max: tighter(Math.min, max, more.max),
    });
  }
  const entries = texts.filter(isJson).flatMap((text) => Object.entries(parseJson<Where>(text, field)));
  for (const [heading, { any, ...limits }] of columns) {
    if (any && Object.values(limits).some((limit) => limit !== undefined)) {
      throw new InputError(
        `${field} gives "${heading}" both values to keep and other limits. Give one or the other.`,
      );
    }
    entries.push([heading, any ?? limits]);
  }
  const where = Object.fromEntries(entries);
  if (Object.keys(where).length === entries.length) return where;
  throw new InputError(`${field} names a column in JSON and again elsewhere. Name it once.`);
}

/** Each text is CONDITION:BY, or the JSON of a rule or of several. */
export function parseBoosts(texts: string[], lookup: Lookup): Boost[] {
  return texts.flatMap((text) => {
    if (/^[[{]/.test(text)) return parseJson<Boost | Boost[]>(text, 'boost');
    const at = text.lastIndexOf(':');
    if (at < 0)
      throw new InputError(`boost takes a condition and an amount, as level=advanced:0.5, not "${text}".`);
    return {
      where: parseWhere([text.slice(0, at)], lookup, 'boost'),
      by: parseBound(text.slice(at + 1), text),
    };
  });
}
