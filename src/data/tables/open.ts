import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { jsonLinesTable } from './records.js';
import type { Table } from './table.js';
import { unreadable } from './text.js';

const EXTENSION = /\.((csv|tsv|tab|txt|jsonl|ndjson|json)(\.gz)?|parquet|xls[xm])$/i;

const OTHER_SHEET = /\.(xlsb?|ods|numbers)$/i;
const ARCHIVE = /\.(zip|7z|bz2|xz|zst|tgz|tar(\.gz)?)$/i;
/** What saving, downloading or copying adds to a name. */
const ADDITIONS = /(\.(csv|tsv|txt|xlsx?)| ?\(\d+\)|( -)? (copy|sheet) ?\d*)+$/i;

export function looksLikeTable(name: string): boolean {
  return EXTENSION.test(name);
}

/** Picks the format by the file's name. Each format's library loads when it is first needed. */
export async function openTable(path: string, encoding?: string): Promise<Table> {
  if (/\.(jsonl|ndjson|json)(\.gz)?$/i.test(path)) return jsonLinesTable(path, encoding);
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

/** The one file in a folder whose name matches, if there is one. */
export async function findFile(
  folder: string,
  matches: (name: string) => boolean,
): Promise<string | undefined> {
  const paths = await listFiles(folder, matches);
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
