import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type FileMetaData,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { checkInflation, checkRows, checkUnpacked, LIMITS, pastLimit } from '../limits.js';
import { cellMaker, PARSERS } from './parquet-cells.js';
import type { Table, Visit } from './table.js';
import { unreadable } from './text.js';

/** The least memory that a decoded value takes. A run of equal values takes next to none in the file. */
const VALUE_BYTES = 4;

/** A row group is decoded whole, so its size is checked first. */
function checkSizes(metadata: FileMetaData, fileSize: number): void {
  checkRows(metadata.row_groups.reduce((rows, group) => rows + Number(group.num_rows), 0));
  if (metadata.schema.length > LIMITS.columns) throw pastLimit('columns', 'columns', 'Leave some out.');
  let total = 0;
  for (const { columns } of metadata.row_groups) {
    const sizes = columns.map(({ meta_data: chunk }) =>
      Math.max(Number(chunk?.total_uncompressed_size ?? 0), VALUE_BYTES * Number(chunk?.num_values ?? 0)),
    );
    const size = sizes.reduce((sum, bytes) => sum + bytes, 0);
    checkUnpacked(size, 'a row group', 'Write smaller row groups.');
    total += size;
  }
  checkInflation(total, fileSize);
}

interface Parquet {
  columns: SchemaTree[];
  metadata: FileMetaData;
  read(rowStart: number, rowEnd: number): Promise<string[][]>;
}

async function openParquet(path: string): Promise<Parquet> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  checkSizes(metadata, file.byteLength);
  const columns = parquetSchema(metadata).children;
  const makers = columns.map(cellMaker);
  const options = { file, metadata, compressors, parsers: PARSERS, utf8: false };
  const read = async (rowStart: number, rowEnd: number): Promise<string[][]> => {
    let rows: unknown[][] = [];
    await parquetRead({ ...options, rowStart, rowEnd, onComplete: (read) => void (rows = read) });
    // In place, since a row group may be large.
    for (const row of rows) for (let i = 0; i < row.length; i++) row[i] = makers[i](row[i]);
    return rows as string[][];
  };
  return { columns, metadata, read };
}

async function scanParquet(path: string, visit: Visit, lists: Set<string>): Promise<void> {
  const refuse = (error: unknown): Promise<never> => Promise.reject(unreadable(path, error));
  const { columns, metadata, read } = await openParquet(path).catch(refuse);
  for (const { element, children } of columns) if (children.length > 0) lists.add(element.name);
  visit(
    columns.map(({ element }) => element.name),
    0,
  );
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const rows = await read(rowStart, rowEnd).catch(refuse);
    rows.forEach((cells, i) => visit(cells, rowStart + i + 1));
    rowStart = rowEnd;
  }
}

export function parquetTable(path: string): Table {
  const lists = new Set<string>();
  return { name: path, unit: 'row', lists, scan: (visit) => scanParquet(path, visit, lists) };
}
