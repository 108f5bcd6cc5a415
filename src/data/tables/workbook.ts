// Excel's .xlsx. Its library builds each sheet as a full grid, so a tiny file with one far-off cell could take
// any amount of memory. It therefore runs in a worker that gets memory in proportion to the file.
import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { unzipSync } from 'fflate';
import { InputError } from '../../core/errors.js';
import { quote } from '../cells.js';
import { checkInflation, checkUnpacked } from '../limits.js';
import { TITLE_ROWS, type Table } from './table.js';
import { unreadable } from './text.js';
import type { Sheet } from './workbook-worker.js';

const REMEDY = 'Save the sheet as CSV.';

function unpackedSize(zip: Uint8Array): number {
  let size = 0;
  unzipSync(zip, {
    filter({ originalSize }) {
      size += originalSize;
      return false;
    },
  });
  return size;
}

async function readSheets(path: string): Promise<Sheet[]> {
  checkUnpacked((await stat(path)).size, 'a workbook', REMEDY);
  const zip = new Uint8Array(await readFile(path));
  const size = unpackedSize(zip);
  checkUnpacked(size, 'a workbook', REMEDY);
  checkInflation(size, zip.length);
  const worker = new Worker(new URL('./workbook-worker.js', import.meta.url), {
    workerData: zip.buffer,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 128 + (10 * size) / 2 ** 20 },
  });
  try {
    return (await once(worker, 'message'))[0] as Sheet[];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new InputError(`it has cells far outside its table. Delete them. ${REMEDY}`);
  } finally {
    await worker.terminate();
  }
}

/** Reads the one sheet that has the columns wanted. */
export function workbookTable(path: string): Table {
  return {
    name: path,
    unit: 'row',
    async scan(visit, isHeader, warn) {
      const sheets = await readSheets(path).catch((error: unknown) =>
        Promise.reject(unreadable(path, error)),
      );
      const fitting = sheets.filter(({ rows }) =>
        rows.slice(0, TITLE_ROWS).some(({ cells }) => isHeader(cells)),
      );
      if (fitting.length > 1) {
        const names = fitting.map(({ name }) => quote(name)).join(' and ');
        throw new InputError(`${path}: the sheets ${names} could each be the one to read. Keep one.`);
      }
      const sheet = fitting[0] ?? sheets.find(({ rows }) => rows.length > 0);
      for (const { name } of sheets.filter((other) => other !== sheet && other.rows.length > 0)) {
        warn(`the sheet ${quote(name)} is not read. If it is data, save it as a file of its own.`);
      }
      for (const { cells, line } of sheet?.rows ?? []) visit(cells, line);
    },
  };
}
