// CSV and its relatives.
import Papa from 'papaparse';
import { InputError } from '../../core/errors.js';
import { unguardFormula } from '../cells.js';
import { LIMITS, pastLimit } from '../limits.js';
import { isCaption, located, TITLE_ROWS, type Table, type Visit } from './table.js';
import { readText } from './text.js';

const DELIMITERS = [',', ';', '\t', '|'];

const QUOTE_REMEDY = 'Put the whole field in quotes, and double each quote within it.';

interface Layout {
  delimiter: string;
  /** Lines above the header. They are not parsed, since a title may hold a stray quote. */
  skipped: number;
}

function findLayout(lines: string[], isHeader: (cells: string[]) => boolean): Layout {
  let caption: Layout | undefined;
  for (const [skipped, line] of lines.entries()) {
    const fits = DELIMITERS.map((delimiter) => ({
      delimiter,
      cells: Papa.parse<string[]>(line, { delimiter }).data[0] ?? [],
    })).filter(({ cells }) => isHeader(cells));
    fits.sort((a, b) => b.cells.length - a.cells.length);
    if (fits.length === 0) continue;
    const { delimiter, cells } = fits[0];
    caption ??= { delimiter, skipped };
    if (!isCaption(cells)) return { delimiter, skipped };
  }
  if (caption) return caption;
  const { delimiter } = Papa.parse(lines.join('\n'), { skipEmptyLines: true }).meta;
  return { delimiter, skipped: 0 };
}

function lineBreaksIn(cells: string[]): number {
  let count = 0;
  for (const cell of cells)
    for (let at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) count++;
  return count;
}

/** Whether each line of a row would be a whole row but for two quotes. Prose has a space after its commas. */
function swallowsRows(cells: string[], delimiter: string, width: number): boolean {
  const lines = cells.join(delimiter).split('\n').filter(Boolean);
  const isRow = (line: string): boolean =>
    line.split(delimiter).length === width && !line.startsWith(delimiter) && !line.includes(`${delimiter} `);
  return width > 1 && lines.length > 1 && lines.every(isRow);
}

/** The parser leaves the quotes in `"a", "b"`, and in `="007"`, which keeps a spreadsheet from taking the zeros. */
function plainCell(cell: string): string {
  const wrapped = /^(?: +| *=)"(.*)" *$/.exec(cell);
  return unguardFormula(wrapped ? wrapped[1].replaceAll('""', '"') : cell);
}

async function scanDelimited(
  path: string,
  encoding: string | undefined,
  visit: Visit,
  isHeader: (cells: string[]) => boolean,
): Promise<void> {
  let parser: Papa.Parser | undefined;
  let delimiter = '';
  let width = 0;
  let rest = '';
  let line = 1;
  const refuse = (error: InputError): unknown => located(error, `${path}, line ${line}`);

  for await (const piece of readText(path, encoding)) {
    let text = rest + piece;
    if (!parser) {
      const lines = text.split('\n', TITLE_ROWS);
      const { skipped, ...layout } = findLayout(lines, isHeader);
      delimiter = layout.delimiter;
      parser = new Papa.Parser({ delimiter, newline: '\n' });
      text = text.slice(lines.slice(0, skipped).reduce((length, title) => length + title.length + 1, 0));
      line += skipped;
    }
    const { data, errors, meta } = parser.parse(text, 0, true) as Papa.ParseResult<string[]>;
    const quoted = text.includes('"');
    const marked = text.includes("'") || (quoted && /[ =]"/.test(text));
    for (let row = 0; row < data.length; row++) {
      if (row === errors[0]?.row) throw refuse(new InputError(`a quote is out of place. ${QUOTE_REMEDY}`));
      const breaks = quoted ? lineBreaksIn(data[row]) : 0;
      if (breaks > 0 && swallowsRows(data[row], delimiter, width)) {
        throw refuse(
          new InputError(
            `a quote takes in the rows down to line ${line + breaks}. ${QUOTE_REMEDY} ` +
              'If they are one field, take out its line breaks.',
          ),
        );
      }
      if (data[row].length > 1) width = data[row].length;
      visit(marked ? data[row].map(plainCell) : data[row], line);
      line += 1 + breaks;
    }
    rest = text.slice(meta.cursor);
    if (rest.length > LIMITS.row) {
      throw refuse(pastLimit('row', 'characters in a row', 'Look for a quote that is never closed.'));
    }
  }
  if (rest !== '') throw refuse(new InputError(`a quote is never closed. ${QUOTE_REMEDY}`));
}

export function delimitedTable(path: string, encoding?: string): Table {
  return {
    name: path,
    unit: 'line',
    scan: (visit, isHeader) => scanDelimited(path, encoding, visit, isHeader),
  };
}
