import { formatCount } from '../../limits.js';
import { placeIn, type Table } from '../../tables/table.js';
import type { ColumnKind } from '../options.js';

export interface RowNote {
  /** A failed row is kept, but is no evidence. */
  action: 'merged' | 'dropped' | 'failed';
  reason: string;
  rows: number;
  /** The first such line, where it is known. */
  line?: number;
}

/** A column's heading, with what it was taken as or else why it was left out. */
export interface ColumnReport {
  heading: string;
  /** Of a column of the courses file, other than its id, name, prerequisite and retired. */
  kind?: ColumnKind;
  takenAs?: string;
  leftOut?: string;
}

/** What was understood of one file. */
export interface FileReport {
  file: string;
  /** Below the header, not counting empty ones. */
  rows: number;
  columns: ColumnReport[];
  notes: RowNote[];
}

/** Keeps count of what happens to one file's rows and columns. */
export class ReadReport {
  readonly summary: FileReport;
  readonly #table: Table;
  readonly #warnings: string[] = [];

  constructor(table: Table) {
    this.#table = table;
    this.summary = { file: table.name, rows: 0, columns: [], notes: [] };
  }

  #note(action: RowNote['action'], reason: string, rows: number, line?: number): void {
    const note = this.summary.notes.find((known) => known.reason === reason);
    if (note) note.rows += rows;
    else if (rows > 0) this.summary.notes.push({ action, reason, rows, line });
  }

  merge(reason: string, rows: number): void {
    this.#note('merged', reason, rows);
  }

  drop(reason: string, rows: number, line?: number): void {
    this.#note('dropped', reason, rows, line);
  }

  fail(reason: string, rows: number, line?: number): void {
    this.#note('failed', reason, rows, line);
  }

  warn(message: string): void {
    this.#warnings.push(`${this.#table.name}: ${message}`);
  }

  get warnings(): string[] {
    return [...this.#warnings, ...this.drops];
  }

  /** A sentence for each reason that rows were left out. */
  get drops(): string[] {
    const dropped = this.summary.notes.filter(({ action }) => action === 'dropped');
    const describe = ({ reason, rows, line }: RowNote): string =>
      `${placeIn(this.#table, line ?? 0)}: left out ${formatCount(rows)} ${rows > 1 ? 'rows' : 'row'} (${reason}).`;
    return dropped.map(describe);
  }
}
