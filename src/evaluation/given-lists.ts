// Another system's lists: read from a file, and served as a recommender's are.
import { InputError } from '../core/errors.js';
import { buildLists, listAt, type Lists } from '../core/ragged.js';
import { NONE } from '../core/tensors.js';
import { cellOf, parseNumber, quote } from '../data/cells.js';
import { COURSE, USER } from '../data/reader/rows/headings.js';
import { Numbering } from '../data/reader/numbering.js';
import { readRows } from '../data/reader/rows/rows.js';
import { isJsonLines, openTable } from '../data/tables/open.js';
import { jsonLines } from '../data/tables/records.js';
import type { Table } from '../data/tables/table.js';
import type { Serves } from '../methods/validation.js';
import { courseIdsOf, usersOf, type Split } from './splits.js';

const COLUMNS = { user: { names: USER }, course: { names: COURSE }, rank: { names: [/^rank$/] } };

/** What `recommend --all --format jsonl` writes, as a row for each result. */
function resultsTable(path: string): Table {
  const { each, ...source } = jsonLines(path);
  return {
    ...source,
    async scan(visit) {
      visit(Object.keys(COLUMNS), 0);
      await each((record, line) => {
        const { user, recommendations } = (record ?? {}) as Record<string, unknown>;
        if (
          !Array.isArray(recommendations) ||
          !recommendations.every((result) => result?.course !== undefined)
        ) {
          throw new InputError(
            `${path}, line ${line}: expected {"user": ID, "recommendations": [{"course": ID}, ...]}.`,
          );
        }
        recommendations.forEach(({ course }, rank) => visit([cellOf(user), cellOf(course), `${rank}`], line));
      });
    },
  };
}

function numberingOf(ids: string[]): Numbering {
  const numbering = new Numbering();
  for (const id of ids) numbering.add(id);
  return numbering;
}

/** A list for each tested learner, empty if the file has none. A course counts once, at its best rank. */
export async function readLists(
  path: string,
  split: Split,
  warn?: (message: string) => void,
): Promise<Lists> {
  const [users, courses] = [numberingOf(usersOf(split)), numberingOf(courseIdsOf(split))];
  const knownCourses = courses.ids.length;
  const ranks = new Map<number, Map<number, number>>();
  const table = isJsonLines(path) ? resultsTable(path) : await openTable(path);
  const report = await readRows(table, COLUMNS, (at) => (cells) => {
    const rank = parseNumber(cells[at.rank]);
    if (Number.isNaN(rank)) throw new InputError(`the rank ${quote(cells[at.rank])} is not a number.`);
    const index = users.find(cells[at.user]);
    if (index === NONE) return;
    const [course, list] = [courses.add(cells[at.course]), ranks.get(index) ?? new Map<number, number>()];
    ranks.set(index, list.set(course, Math.min(rank, list.get(course) ?? Infinity)));
  });
  report.warnings.forEach((warning) => warn?.(warning));

  const lists = buildLists(users.ids.length, (index) =>
    [...(ranks.get(index) ?? [])].sort(([, a], [, b]) => a - b).map(([course]) => course),
  );
  if (!lists.values.some((course) => course < knownCourses)) {
    const lack = ranks.size === 0 ? 'has no list for any tested learner' : "lists none of the data's courses";
    throw new InputError(`${path} ${lack}. Check that it writes ids as the data does.`);
  }
  return lists;
}

/** Answers for the tested learner whose index a query gives. Nothing is `reached`, so nothing ties. */
export function askingLists(lists: Lists): Serves {
  return {
    recommend(queries) {
      const { offsets, values: courses } = buildLists(queries.length, (i) =>
        listAt(lists, queries[i].learner ?? 0).subarray(0, queries[i].k),
      );
      return {
        offsets,
        courses,
        scores: new Float32Array(courses.length),
        reached: new Uint8Array(courses.length),
      };
    },
  };
}
