// How values are spelled in a cell. Reading undoes exactly what writing does.
import { InputError } from '../core/errors.js';

/** What a program may give for a cell. An array is several values. */
export type Value = string | number | bigint | boolean | Date | null | undefined | readonly Value[];

export type Row = Readonly<Record<string, Value>>;

const FORMULA = /^'* *[=+\-@\t\r]/;
const APOSTROPHE = 0x27;

/** A spreadsheet takes a cell that starts with an apostrophe as text, whatever follows. */
export function guardFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unguardFormula(cell: string): string {
  return cell.charCodeAt(0) === APOSTROPHE && FORMULA.test(cell) ? cell.slice(1) : cell;
}

/** `|` parts the values of a cell, and `\|` is a bar within one. */
export function splitValues(cell: string): string[] {
  const values = cell.includes('\\|')
    ? cell.split(/(?<!\\)\|/).map((value) => value.replaceAll('\\|', '|'))
    : cell.split('|');
  return values.map((value) => value.trim()).filter((value) => value !== '');
}

/** A bar at the end says that commas and brackets are part of the values, and make no list of their own. */
function joinValues(values: readonly unknown[]): string {
  const cell = values.map((value) => scalarOf(value).replaceAll('|', '\\|').replace(/\\$/, '\\ ')).join('|');
  return /^\s*(c?\(|[[{])/.test(cell) || (values.length === 1 && /[,，、;；\n•]/.test(cell))
    ? `${cell}|`
    : cell;
}

/** An object reads as nothing, unless it can say what it is, as a database's ObjectId can. */
function scalarOf(value: unknown): string {
  // Half a surrogate pair cannot be stored as UTF-8.
  if (typeof value === 'string') return value.replace(/\p{Surrogate}/gu, '\ufffd');
  if (value instanceof Date) return value.toJSON() ?? String(value);
  if (value === null || value === undefined || Number.isNaN(value) || Array.isArray(value)) return '';
  const text = typeof (value as object).toString === 'function' ? String(value) : '';
  return text === '[object Object]' ? '' : text;
}

/** The text of a value from a typed source: a program's rows, JSON, Parquet or a workbook. */
export function cellOf(value: unknown): string {
  return Array.isArray(value) ? joinValues(value) : scalarOf(value);
}

/** The name that a column goes by: `Teacher` and `TEACHER` are `teacher`, and `skillLevel` stays as it is. */
export function columnName(heading: string): string {
  const name = heading.trim().replace(/\s+/g, ' ');
  return /^\p{Ll}+\p{Lu}\p{Ll}/u.test(name) ? name : name.toLowerCase();
}

/** What is left of a name without case, spaces or punctuation: `User ID` and `user_id` are `userid`. */
export function bareName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** A user's text, quoted for a message: short, and with control characters spelled out. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** Whether a cell is empty, or is what a database, a spreadsheet or a person writes for nothing. */
export function isBlank(cell: string): boolean {
  return cell.length < 5 && /^(|[-–—?]|#?n\/a|null|nan|nat|\\n|<na>)$/i.test(cell);
}

const NO_VALUE =
  /^(none|nil|[nk]\.? ?a\.|n\.? ?a|undefined|unknown|missing|no data|un(specified|assigned|categori[sz]ed)|tb[acd]|not (available|applicable|specified|set|found|mentioned|provided|listed)|暂?无|未知|[[{(] *(none|null|blank|empty)? *[\]})]|--+|#(value|ref|num|div\/0)!|#name\?)$/i;

/** Wider than `isBlank`, for an attribute's value. An id could be any of these. */
export function isNoValue(cell: string): boolean {
  return cell.length < 15 && (isBlank(cell) || NO_VALUE.test(cell));
}

/** Takes a decimal comma and grouped thousands too. NaN for anything else. */
export function parseNumber(cell: string): number {
  const number = cell === '' ? NaN : Number(cell);
  if (Number.isFinite(number)) return number;
  const grouped = /^(\d{1,3}([,.'’\s])\d{3}(?:\2\d{3})*)(?:[.,](\d+))?$/.exec(cell);
  if (grouped) return Number(`${grouped[1].replace(/\D/g, '')}.${grouped[3] ?? 0}`);
  return /^\d+,\d+$/.test(cell) ? Number(cell.replace(',', '.')) : NaN;
}

/** The value of a yes/no column's facts, however the file spells it. */
export const YES = 'true';

/** Spreadsheets write true and false in their own language. */
export const SAYS_YES =
  /^(true|t|yes|y|x|on|1(\.0)?|wahr|vrai|verdadei?ro|vero|waar|ja|oui|s[iíì]|sim|[是有✓✔✅])$/i;
export const SAYS_NO = /^(false|f|no|n|off|0(\.0)?|falsch|faux|falso|onwaar|nein|nee|non|n[aã]o|[否✗✘❌])$/i;

/** Undefined for what is neither yes nor no. */
export function flagOf(cell: string): boolean | undefined {
  return SAYS_YES.test(cell) ? true : SAYS_NO.test(cell) ? false : undefined;
}

export function parseFlag(cell: string, column: string): boolean {
  const flag = isNoValue(cell) ? false : flagOf(cell);
  if (flag === undefined) throw new InputError(`${column} is ${quote(cell)}. Write true or false.`);
  return flag;
}
