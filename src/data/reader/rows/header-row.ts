// Which of a table's first rows is its header.
import { InputError } from '../../../core/errors.js';
import { bareName, quote } from '../../cells.js';
import { isCaption } from '../../tables/table.js';
import { candidates, missingColumns, type Column, type Columns } from './headings.js';

/** Whether a row with the needed columns is the header, and an earlier one only a title such as `Course,All`. */
function outranks(row: string[], earlier: string[], columns: Column[]): boolean {
  const placesIn = (cells: string[]): number[] => columns.map((column) => candidates(cells, column)[0] ?? -1);
  const known = (cells: string[]): number => new Set(placesIn(cells).filter((place) => place >= 0)).size;
  if (isCaption(earlier)) return !isCaption(row);
  const names = row.map(bareName);
  if (known(earlier) > 1 || earlier.every((cell) => names.includes(bareName(cell)))) return false;
  // Otherwise it could be a row of data in which some cell says `course`.
  return known(row) > 1 || row.length > earlier.length || placesIn(row)[0] === placesIn(earlier)[0];
}

/** The header's index, or -1. Rows end at their last filled cell. */
export function findHeader<Role extends string>(rows: string[][], columns: Columns<Role>): number {
  const all = Object.values<Column>(columns);
  let best = -1;
  for (const [i, row] of rows.entries()) {
    const isData = (column: Column): boolean =>
      !column.optional && candidates(rows[best], column).some((place) => column.fits?.(row[place] ?? ''));
    if (best >= 0 && !isCaption(rows[best]) && all.some(isData)) break;
    if (missingColumns(row, columns).length === 0 && (best < 0 || outranks(row, rows[best], all))) best = i;
  }
  return best;
}

/** Why no option could name a column of these rows, if so. */
function whyHeadless(rows: string[][], roles: string[]): string | undefined {
  const header = `a first line that names every column, with ${roles.join(' and ')} among them`;
  if (rows.every((cells) => cells[0].includes('::'))) {
    return `its fields are parted by "::", which is not a delimiter. Replace each :: with a tab, and give it ${header}.`;
  }
  const shapeOf = (cells: string[]): string => cells.map((cell) => /\d/.test(cell)).join();
  const [first = rows[0], second = first] = rows.filter((cells) => !isCaption(cells));
  const isData = first.some((cell) => /\d$/.test(cell)) && shapeOf(first) === shapeOf(second);
  if (!isData) return undefined;
  return `there is no header: the first row (${first.slice(0, 12).map(quote).join(', ')}) is data. Add ${header}.`;
}

export function noHeader<Role extends string>(titles: string[][], columns: Columns<Role>): InputError {
  const [nearest] = titles
    .map((cells) => ({ cells, missing: missingColumns(cells, columns) }))
    .sort((a, b) => a.missing.length - b.missing.length || b.cells.length - a.cells.length);
  const required = Object.keys(columns).filter((role) => !columns[role as Role].optional);
  const headless = nearest.missing.length >= required.length && whyHeadless(titles, required);
  if (headless) return new InputError(headless);
  const [role] = nearest.missing;
  const { option } = columns[role];
  const found = nearest.cells.slice(0, 12).map(quote).join(', ');
  const remedy = `Give the file a header row with a ${role} column${option ? `, or name it with ${option.flag}` : ''}.`;
  return new InputError(
    option?.heading === undefined
      ? `there is no ${role} column among ${found}. ${remedy}`
      : `there is no column ${quote(option.heading)} among ${found}. Check ${option.flag}.`,
  );
}
