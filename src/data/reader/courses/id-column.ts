// Finds the catalogue's id column by what it holds, where no heading gives it away.
import { bareName } from '../../cells.js';
import { isCaption, TITLE_ROWS, type Table } from '../../tables/table.js';

async function firstRows(table: Table): Promise<string[][]> {
  const rows: string[][] = [];
  const visit = (cells: string[]): void => {
    if (!isCaption(cells)) rows.push(cells.map((cell) => cell.trim()));
    if (rows.length > TITLE_ROWS) throw new Error('That is enough.');
  };
  // Reading the table in earnest will report any real fault.
  await table
    .scan(
      visit,
      (cells) => !isCaption(cells),
      () => {},
    )
    .catch(() => {});
  return rows;
}

/**
 * The heading of the column that holds the most enrolled ids. To displace a column that is named as the id
 * (`isNamed`), most of its cells must be such ids: a count or a price may match a few by chance.
 */
export async function findIdHeading(
  table: Table,
  isEnrolled: (id: string) => boolean,
  isNamed: (headings: string[]) => boolean,
): Promise<string | undefined> {
  const rows = await firstRows(table);
  const widths = rows.map((cells) => cells.findLastIndex(Boolean) + 1);
  const header = widths.findIndex((width) => width >= widths.toSorted((a, b) => a - b)[widths.length >> 1]);
  const [headings = [], ...body] = rows.slice(header);
  const least = isNamed(headings) ? body.length / 2 : 0;
  const columns = headings.map((heading, place) => {
    const cells = body.map((row) => row[place] ?? '');
    const distinct = new Set(cells);
    // A column of links to other courses has blanks and repeats.
    const isKey = least
      ? !distinct.has('') && distinct.size > 0.9 * cells.length
      : distinct.size > 0.3 * cells.length;
    const isFit = isKey && !isEnrolled(heading) && !/^prereq/.test(bareName(heading));
    const looksRight = Number(/course|id$|code|index|key/.test(bareName(heading)));
    return { heading, found: isFit ? [...distinct].filter(isEnrolled).length : 0, looksRight };
  });
  const [best] = columns.sort((a, b) => b.found - a.found || b.looksRight - a.looksRight);
  return best?.found > least ? best.heading : undefined;
}
