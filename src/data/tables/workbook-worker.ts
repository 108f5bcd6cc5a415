// Parses a workbook in a thread of its own, whose memory is capped: see workbook.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { cellOf } from '../cells.js';
import { LIMITS } from '../limits.js';

export interface Sheet {
  name: string;
  /** Those that are not empty. */
  rows: { cells: string[]; line: number }[];
}

/** A spreadsheet shows whole seconds, and stores them as a fraction of a day that is not exact. */
function cellText(value: unknown): string {
  return cellOf(value instanceof Date ? new Date(Math.round(value.getTime() / 1000) * 1000) : value);
}

/** A long id keeps every digit. 1.1 is stored as 1.1000000000000001, and shown to 15 digits. */
function numberText(digits: string): string {
  const number = Number(digits);
  if (/^-?\d+$/.test(digits)) return digits;
  return String(Number.isInteger(number) ? number : Number(number.toPrecision(15)));
}

/** Some workbooks count days from 1904, and say so with `true` or `1`. The library knows only `1`. */
function withPlainEpoch(buffer: ArrayBuffer): ArrayBuffer {
  const [zip, path] = [new Uint8Array(buffer), 'xl/workbook.xml'];
  const xml = strFromU8(unzipSync(zip, { filter: ({ name }) => name === path })[path] ?? new Uint8Array());
  const plain = xml.replace(/\bdate1904\s*=\s*["']true["']/, 'date1904="1"');
  return plain === xml ? buffer : zipSync({ ...unzipSync(zip), [path]: strToU8(plain) }, { level: 0 }).buffer;
}

const sheets = await readWorkbook(withPlainEpoch(workerData as ArrayBuffer), { parseNumber: numberText });
let characters = 0;
const result = sheets.map(({ sheet, data }): Sheet => {
  const rows: Sheet['rows'] = [];
  data.forEach((values, i) => {
    const cells = values.slice(0, 1 + values.findLastIndex((value) => value !== null)).map(cellText);
    // Cells can share one string here, but each gets its own copy in the message.
    characters += cells.reduce((sum, cell) => sum + cell.length, 0);
    if (characters > LIMITS.unpacked) throw new Error('its cells hold too much text');
    if (cells.length > 0) rows.push({ cells, line: i + 1 });
  });
  return { name: sheet, rows };
});
parentPort?.postMessage(result);
