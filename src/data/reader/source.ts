import { InputError } from '../../core/errors.js';
import type { Row } from '../cells.js';
import {
  findFile,
  isFolder,
  listFiles,
  looksLikeTable,
  nearlyNamed,
  openTable,
  tableNamed,
} from '../tables/open.js';
import { memoryTable } from '../tables/records.js';
import type { Table } from '../tables/table.js';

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

function openRows(rows: DataRows): Tables {
  const tables: Partial<Tables> = {};
  for (const [key, value] of Object.entries(rows)) {
    const part = (Object.keys(PARTS) as Part[]).find((name) => PARTS[name].test(key));
    if (!part) throw new InputError(`Unknown table ${key}. Data has ${Object.keys(PARTS).join(', ')}.`);
    if (value !== undefined) tables[part] = memoryTable(key, value);
  }
  if (!tables.enrolments)
    throw new InputError('The data needs enrolments: an array of { user, course } rows.');
  return tables as Tables;
}

type Warn = (message: string) => void;

async function openFolder(folder: string, warn: Warn, encoding?: string): Promise<Tables> {
  const tables: Partial<Tables> = {};
  for (const part of Object.keys(PARTS) as Part[]) {
    const isNear = nearlyNamed(PARTS[part]);
    const near = await listFiles(folder, isNear);
    const path =
      (await findFile(folder, tableNamed(PARTS[part]))) ??
      (await findFile(folder, (name) => isNear(name) && looksLikeTable(name))) ??
      near.at(0);
    for (const other of near) if (other !== path) warn(`${other} is not read, since there is ${path}.`);
    if (path) tables[part] = await openTable(path, encoding);
  }
  if (tables.enrolments) return tables as Tables;
  throw new InputError(
    `${folder} has no enrolments.csv. Add one with the columns user and course, or convert an export with kgtrail import.`,
  );
}

export async function openSource(source: DataSource, warn: Warn, encoding?: string): Promise<Tables> {
  if (typeof source === 'object' && source !== null && !Array.isArray(source)) return openRows(source);
  if (typeof source !== 'string') throw new InputError('Data must be a path, or { enrolments: [...rows] }.');
  if (await isFolder(source)) return openFolder(source, warn, encoding);
  return { enrolments: await openTable(source, encoding) };
}
