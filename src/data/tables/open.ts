import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { inNaturalOrder, listParts, partsTable, type Part } from './parts.js';
import { jsonLinesTables } from './records.js';
import type { Table } from './table.js';
import { unreadable } from './text.js';

const EXTENSION = /\.((csv|tsv|tab|txt|jsonl|ndjson|json)(\.gz)?|parquet|xls[xm])$/i;

const OTHER_SHEET = /\.(xlsb?|ods|numbers)$/i;
const ARCHIVE = /\.(zip|7z|bz2|xz|zst|tgz|tar(\.gz)?)$/i;
/** What saving, downloading or copying adds to a name. */
const ADDITIONS = /(\.(csv|tsv|txt|xlsx?)| ?\(\d+\)|( -)? (copy|sheet) ?\d*)+$/i;

/** A part's number, as in `-000000000001`, `_part1`, `_0_1_0` or `-00001-of-00002`. A year or a date is none. */
const PART_NUMBER =
  /[-_. ]?(?:part[-_. ]?)?(?<!\d)(0\d*|\d{1,3})(?:_0|_[1-9]\d{0,2})*(?:-of-(\d+))?(?:\.(?:snappy|zstd|gz))?$/i;
const JSON_LINES = /\.(jsonl|ndjson|json)(\.gz)?$/i;

export function looksLikeTable(name: string): boolean {
  return EXTENSION.test(name);
}

export function isJsonLines(name: string): boolean {
  return JSON_LINES.test(name);
}

/** Picks the format by the file's name. Each format's library loads when it is first needed. */
export async function openTable(path: string, encoding?: string): Promise<Table> {
  if (isJsonLines(path)) return jsonLinesTables([path], encoding)[0];
  if (/\.parquet$/i.test(path)) return (await import('./parquet.js')).parquetTable(path);
  if (/\.xls[xm]$/i.test(path)) return (await import('./workbook.js')).workbookTable(path);
  if (OTHER_SHEET.test(path))
    throw new InputError(`${path} cannot be read as it is. Save it as .xlsx or .csv.`);
  if (ARCHIVE.test(path)) throw new InputError(`${path} is an archive. Unpack it first.`);
  return (await import('./delimited.js')).delimitedTable(path, encoding);
}

export async function isFolder(path: string): Promise<boolean> {
  try {
    return (await stat(path)).isDirectory();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw unreadable(path, error);
    throw new InputError(`There is no file or folder ${path}. Check the path.`);
  }
}

/** The paths of the files in a folder whose names match, in order of name. */
export async function listFiles(folder: string, matches: (name: string) => boolean): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) => Promise.reject(unreadable(folder, error)));
  return names
    .filter(matches)
    .sort()
    .map((name) => join(folder, name));
}

export function onlyOne(paths: string[]): string | undefined {
  if (paths.length > 1)
    throw new InputError(`${paths.join(' and ')} could each be the one to read. Keep one.`);
  return paths[0];
}

/** Also matches `Courses (1).csv`, `courses.csv.csv`, and formats that `openTable` refuses. */
export function nearlyNamed(stem: RegExp): (name: string) => boolean {
  return (name) =>
    [EXTENSION, OTHER_SHEET, ARCHIVE].some(
      (ending) => ending.test(name) && stem.test(name.replace(ending, '').replace(ADDITIONS, '').trim()),
    );
}

/** Matches a file of any format that can be read, whose name without its extension matches. */
export function tableNamed(stem: RegExp): (name: string) => boolean {
  return (name) => looksLikeTable(name) && stem.test(name.replace(EXTENSION, ''));
}

/** A table in several files. */
export interface Parted {
  name: string;
  parts: Part[];
}

/** No parts if the folder holds other things, such as a course's materials. */
export async function partsInside(folder: string): Promise<Parted> {
  const isPart = (name: string): boolean =>
    looksLikeTable(name) && (looksLikeTable(folder) || /\d|\.parquet$/i.test(name));
  return { name: folder, parts: await listParts(folder, isPart) };
}

function partNumber(name: string): RegExpExecArray | null {
  return looksLikeTable(name) ? PART_NUMBER.exec(name.replace(EXTENSION, '')) : null;
}

/** Files that are numbered on from 0 or 1. */
async function numberedParts(folder: string, stem: RegExp): Promise<Parted> {
  const isPart = (name: string): boolean => stem.test(name.slice(0, partNumber(name)?.index ?? 0));
  const paths = (await listFiles(folder, isPart)).sort(inNaturalOrder);
  const matches = paths.map((path) => partNumber(basename(path))).filter((match) => match !== null);
  const numbers = [...new Set(matches.map(([, number]) => Number(number)))];
  if (paths.length === 0 || (numbers[0] > 1 && !matches[0][1].startsWith('0')))
    return { name: '', parts: [] };
  const name = paths.length > 1 ? `${paths[0]} to ${basename(paths[paths.length - 1])}` : paths[0];
  const from = Math.min(numbers[0], 1);
  if (numbers.some((number, i) => number !== from + i) || paths.length < Number(matches[0][2])) {
    throw new InputError(`${name}: a part is missing. Export or copy all of them.`);
  }
  return { name, parts: paths.map((path) => ({ path, partition: [] })) };
}

/** The tables of this name in a folder that are in parts: a folder of their own, or numbered files. */
export async function findParted(folder: string, stem: RegExp): Promise<Parted[]> {
  const found = [await numberedParts(folder, stem)];
  for (const path of await listFiles(folder, (name) => stem.test(name.replace(EXTENSION, '')))) {
    if (await isFolder(path)) found.push(await partsInside(path));
  }
  return found.filter(({ parts }) => parts.length > 0);
}

export async function openParted({ name, parts }: Parted, encoding?: string): Promise<Table> {
  const paths = parts.map(({ path }) => path);
  const records = paths.every(isJsonLines) && jsonLinesTables(paths, encoding);
  const opened = parts.map(async (part, i) => ({
    ...part,
    table: records ? records[i] : await openTable(part.path, encoding),
  }));
  return partsTable(name, await Promise.all(opened));
}
