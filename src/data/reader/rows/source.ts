import { basename, resolve } from 'node:path';
import { InputError } from '../../../core/errors.js';
import type { Row } from '../../cells.js';
import {
  findParted,
  isFolder,
  listFiles,
  looksLikeTable,
  nearlyNamed,
  onlyOne,
  openParted,
  openTable,
  partsInside,
  tableNamed,
} from '../../tables/open.js';
import { memoryTable } from '../../tables/records.js';
import type { Table } from '../../tables/table.js';

/** The files of a data folder as arrays, with a key for each column. */
export interface DataRows {
  enrolments: readonly Row[];
  courses?: readonly Row[];
  edges?: readonly Row[];
  views?: readonly Row[];
}

/** The path of a data folder or of one enrolments file, or the rows themselves. */
export type DataSource = string | DataRows;

export type Part = keyof DataRows;
export type Tables = { enrolments: Table } & Partial<Record<Part, Table>>;

/** Each part's name, of a file or a key. */
export const PARTS: Record<Part, RegExp> = {
  enrolments: /^enroll?ments?$/i,
  courses: /^courses?$/i,
  edges: /^edges$/i,
  views: /^views$/i,
};

/** Stands for the enrolments that a delta need not have. */
export const NO_ENROLMENTS = memoryTable('enrolments', []);

function openRows(rows: Partial<DataRows>, isDelta: boolean): Tables {
  const tables: Partial<Tables> = {};
  for (const [key, value] of Object.entries(rows)) {
    const part = (Object.keys(PARTS) as Part[]).find((name) => PARTS[name].test(key));
    if (!part) throw new InputError(`Unknown table ${key}. Data has ${Object.keys(PARTS).join(', ')}.`);
    if (value !== undefined) tables[part] = memoryTable(key, value);
  }
  if (isDelta) tables.enrolments ??= NO_ENROLMENTS;
  if (!tables.enrolments)
    throw new InputError('The data needs enrolments: an array of { user, course } rows.');
  return tables as Tables;
}

type Warn = (message: string) => void;

/** A file of the very name comes first, then a table in parts, then a file whose name is nearly right. */
async function openNamed(
  folder: string,
  stem: RegExp,
  warn: Warn,
  encoding?: string,
): Promise<Table | undefined> {
  const near: string[] = [];
  for (const path of await listFiles(folder, nearlyNamed(stem))) if (!(await isFolder(path))) near.push(path);
  const parted = await findParted(folder, stem);
  const exact = near.filter((path) => tableNamed(stem)(basename(path)));
  const name =
    onlyOne(exact) ??
    onlyOne(parted.map(({ name }) => name)) ??
    onlyOne(near.filter(looksLikeTable)) ??
    near.at(0);
  for (const other of [...near, ...parted.map(({ name }) => name)]) {
    if (other !== name) warn(`${other} is not read, since there is ${name}.`);
  }
  const parts = parted.find((table) => table.name === name);
  if (parts) return openParted(parts, encoding);
  return name === undefined ? undefined : openTable(name, encoding);
}

async function openFolder(folder: string, isDelta: boolean, warn: Warn, encoding?: string): Promise<Tables> {
  const tables: Partial<Tables> = {};
  for (const part of Object.keys(PARTS) as Part[]) {
    const table = await openNamed(folder, PARTS[part], warn, encoding);
    if (table) tables[part] = table;
  }
  if (tables.enrolments) return tables as Tables;
  if (isDelta && Object.keys(tables).length > 0) return { ...tables, enrolments: NO_ENROLMENTS };
  // The folder may itself be the enrolments, in parts.
  const own = await partsInside(folder);
  const isNamed =
    looksLikeTable(resolve(folder)) || own.parts.every(({ path }) => /^part/.test(basename(path)));
  if (isNamed && own.parts.length > 0 && Object.keys(tables).length === 0) {
    return { enrolments: await openParted(own, encoding) };
  }
  throw new InputError(
    `${folder} has no enrolments.csv. Add one with the columns user and course, or convert an export with kgtrail import.`,
  );
}

export async function openSource(
  source: string | Partial<DataRows>,
  isDelta: boolean,
  warn: Warn,
  encoding?: string,
): Promise<Tables> {
  if (typeof source === 'object' && source !== null && !Array.isArray(source))
    return openRows(source, isDelta);
  if (typeof source !== 'string') throw new InputError('Data must be a path, or { enrolments: [...rows] }.');
  if (await isFolder(source)) return openFolder(source, isDelta, warn, encoding);
  const table = await openTable(source, encoding);
  const part = (Object.keys(PARTS) as Part[]).find((name) => tableNamed(PARTS[name])(basename(source)));
  return isDelta && part ? { enrolments: NO_ENROLMENTS, [part]: table } : { enrolments: table };
}
