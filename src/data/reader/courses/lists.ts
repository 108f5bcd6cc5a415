// Several values in one cell, as programs and people write them.
import { isNoValue } from '../../cells.js';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const ITEM = new RegExp(String.raw`${QUOTED}|[^,\s[\]{}][^,[\]{}]*`, 'gs');
const NAME_FIELD = new RegExp(
  String.raw`['"](?:name|title|display_?name|label)['"]\s*:\s*(${QUOTED})`,
  'gis',
);
/** JSON, Python's lists, sets and tuples, PostgreSQL's arrays, and R's vectors. */
const BRACKETED = /^(?:\[(.*)\]|\{(.*)\}|c?\((['"].*)\))$/s;
const OBJECTS = /^\[?\s*\{\s*['"][^'"]{1,100}['"]\s*:/;
const ESCAPES: Record<string, string> = { n: ' ', r: ' ', t: ' ' };

/** What follows a name after a comma, and is still part of it. */
const SUFFIX = /^(jr|sr|ii|iii|ph\.? ?d|m\.?d|mba|m\.?sc|b\.?sc|cpa|cfa|pmp|esq|inc|ltd|llc|plc|gmbh)\.?$/i;

function unquoted(item: string): string {
  if (!/^(['"]).*\1$/s.test(item)) return item.trim();
  const unescape = (_: string, escape: string): string =>
    escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : (ESCAPES[escape] ?? escape);
  const text = item.slice(1, -1).replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs, unescape);
  return text.replace(/\p{Surrogate}/gu, '\ufffd').trim();
}

export function isBracketed(value: string): boolean {
  // Not `[New] Pottery [2024]`.
  return BRACKETED.test(value) && !/^\[[^'"[\]{]*\]./s.test(value);
}

/** Of a list of objects, the names. A value that is no list stays whole. */
export function splitBrackets(value: string): string[] {
  if (!isBracketed(value)) return [value];
  const items = OBJECTS.test(value)
    ? Array.from(value.matchAll(NAME_FIELD), ([, name]) => name)
    : (value.slice(value[0] === 'c' ? 2 : 1, -1).match(ITEM) ?? []);
  return items.map(unquoted).filter((item) => item !== '');
}

/** Splits at the marks, except within parentheses, at the end of `&amp;`, and before a suffix such as `Jr.` */
function splitAt(value: string, marks: string): string[] {
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (let i = 0; i <= value.length; i++) {
    if (value[i] === '(') depth++;
    else if (value[i] === ')') depth = Math.max(depth - 1, 0);
    if (i < value.length && (depth > 0 || !marks.includes(value[i]))) continue;
    if (value[i] === ';' && /&(amp|quot|apos|[lg]t|nbsp|#\d+)$/.test(value.slice(Math.max(i - 8, 0), i)))
      continue;
    const part = value.slice(start, i).trim();
    if (parts.length > 0 && value[start - 1] === ',' && SUFFIX.test(part))
      parts[parts.length - 1] += `, ${part}`;
    else if (!isNoValue(part)) parts.push(part);
    start = i + 1;
  }
  return parts;
}

/** Lines and bullets too, as they are typed into a spreadsheet's cell. */
export function splitSemicolons(value: string): string[] {
  return splitAt(value, ';；\n•');
}

/** Semicolons too, since a list that is typed by hand has both. */
export function splitCommas(value: string): string[] {
  return splitAt(value, ',，、;；');
}

/** Each is a share, of the values that have a comma or of their parts. */
export interface CommaEvidence {
  /** Parts that also stand alone, or that come first in one value and later in another. Those of a name do not. */
  moving: number;
  /** Parts that are in another value too. */
  recurring: number;
  /** Values with no space after a comma, as a program joins them. */
  tight: number;
  /** Values such as `Arts, Crafts and Sewing`. */
  phrases: number;
  /** Values of three parts or more. */
  long: number;
  /** Values in which each part has several words, as `Ann Lee, Bo Chan` does and `Lee, Ann` does not. */
  fullNames: number;
}

/** Takes a column's distinct values. Undefined if a comma parts none of them. */
export function weighCommas(values: string[]): CommaEvidence | undefined {
  const split = values.map((value) => ({ value, parts: splitCommas(value.toLowerCase()) }));
  const lists = split.filter(({ parts }) => parts.length > 1);
  if (lists.length === 0) return undefined;
  const seen = new Map<string, { first: number; later: number; alone: number }>();
  const tallies = split.flatMap(({ parts }) => {
    const own = parts.map((part, place) => {
      const tally = seen.get(part) ?? { first: 0, later: 0, alone: 0 };
      tally[parts.length === 1 ? 'alone' : place === 0 ? 'first' : 'later']++;
      seen.set(part, tally);
      return tally;
    });
    return parts.length > 1 ? own : [];
  });
  const shareOf = <T>(items: T[], test: (item: T) => boolean): number =>
    items.filter(test).length / items.length;
  return {
    moving: shareOf(tallies, ({ first, later, alone }) => alone > 0 || (first > 0 && later > 0)),
    recurring: shareOf(tallies, ({ first, later, alone }) => first + later + alone > 1),
    tight: shareOf(lists, ({ value }) => /\D,\S|,[^\s\d]/.test(value)),
    phrases: shareOf(lists, ({ parts }) => /(^| )(and|&|et|und|y) /.test(parts[parts.length - 1])),
    long: shareOf(lists, ({ parts }) => parts.length > 2),
    fullNames: shareOf(lists, ({ parts }) => parts.every((part) => /^\S*[^\s.]\.? .*\p{L}{2}/u.test(part))),
  };
}
