// Rows that are objects: a program's own, or JSON Lines.
import { InputError } from '../../core/errors.js';
import { cellOf } from '../cells.js';
import { LIMITS, pastLimit } from '../limits.js';
import { located, placeIn, type Table } from './table.js';
import { readLines } from './text.js';

type EachRecord = (visit: (record: unknown, line: number) => void) => Promise<void> | void;

interface Records extends Pick<Table, 'name' | 'unit'> {
  each: EachRecord;
}

async function findKeys(sources: Records[], lists: Set<string>): Promise<string[]> {
  const keys = new Set<string>();
  for (const source of sources) {
    await source.each((record, line) => {
      if (typeof record !== 'object' || record === null || Array.isArray(record)) {
        throw new InputError(`${placeIn(source, line)}: expected an object with a key for each column.`);
      }
      for (const key of Object.keys(record)) {
        keys.add(key);
        const value = (record as Record<string, unknown>)[key];
        if (Array.isArray(value) && value.length > 1) lists.add(key.trim());
      }
      if (keys.size > LIMITS.columns) {
        throw located(
          pastLimit('columns', 'columns', 'Use the same keys in each row.'),
          placeIn(source, line),
        );
      }
    });
  }
  return [...keys];
}

/** Tables with the same columns. Goes through the records twice, since any of them may bring a new key. */
function recordTables(sources: Records[]): Table[] {
  const lists = new Set<string>();
  let found: Promise<string[]> | undefined;
  return sources.map(({ name, unit, each }) => ({
    name,
    unit,
    lists,
    async scan(visit) {
      const keys = await (found ??= findKeys(sources, lists));
      visit([...keys], 0);
      await each((record, line) => {
        const values = record as Record<string, unknown>;
        visit(
          keys.map((key) => (Object.hasOwn(values, key) ? cellOf(values[key]) : '')),
          line,
        );
      });
    },
  }));
}

export function memoryTable(name: string, rows: unknown): Table {
  if (!Array.isArray(rows)) throw new InputError(`${name} must be an array of rows.`);
  return recordTables([
    { name, unit: 'row', each: (visit) => rows.forEach((row, i) => visit(row, i + 1)) },
  ])[0];
}

/** A string, or else a whole number too long for a double, which as an id would lose its last digits. */
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\d.])(-?\d{16,})(?![\d.eE])/g;

function parseLine(text: string, place: () => string): unknown {
  const exact = /\d{16}/.test(text)
    ? text.replace(STRING_OR_LONG_NUMBER, (match, digits?: string) => (digits ? `"${digits}"` : match))
    : text;
  try {
    return JSON.parse(exact);
  } catch {
    throw new InputError(
      `${place()}: this is not JSON Lines. Put one whole object on each line, with no brackets or commas between.`,
    );
  }
}

export function jsonLines(path: string, encoding?: string): Records {
  const each: EachRecord = (visit) =>
    readLines(path, encoding, (text, line) => {
      if (text.trim() === '') return;
      const record = parseLine(text, () => `${path}, line ${line}`);
      visit(record, line);
    });
  return { name: path, unit: 'line', each };
}

/** The parts of one table. A part leaves out a key that none of its rows fills in. */
export function jsonLinesTables(paths: string[], encoding?: string): Table[] {
  return recordTables(paths.map((path) => jsonLines(path, encoding)));
}
