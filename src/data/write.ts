// Writes a data folder: all of it or none, and never over other data unless told to.
import { appendFileSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../core/errors.js';
import { fileError } from '../core/files.js';
import type { Row, Value } from './cells.js';
import { PARTS, type Part } from './reader/source.js';
import { listFiles, tableNamed } from './tables/open.js';
import { csvLine } from './write-csv.js';

export interface WriteOptions {
  /** Replaces the data files of a folder that is not empty. Its other files stay. */
  force?: boolean;
}

export type WriteRow = (...values: Value[]) => void;

/** Starts one file of the folder. A file that gets no rows is not written. */
export type StartFile = (part: Part, columns: readonly string[]) => WriteRow;

const FLUSH_AT = 2 ** 16;

type Fill = (start: StartFile) => Promise<void> | void;

/** How many rows each file got. */
export type Written = Record<string, number>;

async function fillFolder(folder: string, fill: Fill): Promise<Written> {
  const written: Written = {};
  const flushes: (() => void)[] = [];
  await fill((part, columns) => {
    const name = `${part}.csv`;
    let lines = csvLine(columns);
    let rows = 0;
    const flush = (): void => {
      if (rows === 0) return;
      appendFileSync(join(folder, name), lines);
      lines = '';
      written[name] = rows;
    };
    flushes.push(flush);
    return (...values) => {
      lines += csvLine(values);
      rows++;
      if (lines.length > FLUSH_AT) flush();
    };
  });
  for (const flush of flushes) flush();
  return written;
}

/** The old enrolments go first and the new ones come last, so no mixture of the two can be read. */
async function replaceFiles(from: string, folder: string): Promise<void> {
  const written = await readdir(from);
  if (!written.includes('enrolments.csv'))
    throw new InputError('There are no enrolments to write: the source has none, or all were left out.');
  for (const stem of Object.values(PARTS)) {
    for (const path of await listFiles(folder, tableNamed(stem))) await rm(path);
  }
  for (const name of Object.keys(PARTS)
    .reverse()
    .map((part) => `${part}.csv`)) {
    if (written.includes(name)) await rename(join(from, name), join(folder, name));
  }
}

async function stageFolder(folder: string, fill: Fill): Promise<Written> {
  const staging = await mkdtemp(join(folder, '.partial-'));
  try {
    const written = await fillFolder(staging, fill);
    await replaceFiles(staging, folder);
    return written;
  } finally {
    await rm(staging, { recursive: true });
  }
}

export async function writeFolder(
  folder: string,
  fill: Fill,
  { force }: WriteOptions = {},
): Promise<Written> {
  let created: string | undefined;
  try {
    created = await mkdir(folder, { recursive: true });
    if (!force && (await readdir(folder)).some((name) => !name.startsWith('.'))) {
      throw new InputError(`${folder} is not empty. Choose a new folder, or replace its data with --force.`);
    }
    return await stageFolder(folder, fill);
  } catch (error) {
    if (created) await rmdir(folder).catch(() => undefined);
    throw fileError('write', folder, error);
  }
}

function writeRows(start: StartFile, part: Part, rows: Iterable<Row>): void {
  const keys = new Set<string>();
  if (Array.isArray(rows)) for (const row of rows) for (const key of Object.keys(row)) keys.add(key);
  let columns = [...keys];
  let write: WriteRow | undefined;
  for (const row of rows) {
    if (columns.length === 0) columns = Object.keys(row);
    write ??= start(part, columns);
    write(...columns.map((column) => row[column]));
  }
}

/** Writes rows as a data folder. Rows that are not in an array are streamed, with the first one's columns. */
export async function writeData(
  folder: string,
  rows: { enrolments: Iterable<Row> } & Partial<Record<Part, Iterable<Row>>>,
  options?: WriteOptions,
): Promise<void> {
  const parts = Object.keys(PARTS) as Part[];
  await writeFolder(
    folder,
    (start) => parts.forEach((part) => writeRows(start, part, rows[part] ?? [])),
    options,
  );
}
