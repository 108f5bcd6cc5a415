import { NONE } from '../../../core/tensors.js';
import { bareName, isBlank, parseFlag, quote } from '../../cells.js';
import { LIMITS, pastLimit } from '../../limits.js';
import { locating, type Table } from '../../tables/table.js';
import { CourseColumns } from './course-columns.js';
import type { CourseRows } from '../draft.js';
import type { Facts } from '../graph/facts.js';
import { COURSE, missingColumns, preferring, typeName, type Column, type Columns } from '../rows/headings.js';
import { findIdHeading } from './id-column.js';
import type { Kinds } from './kinds.js';
import { detach } from '../numbering.js';
import type { ReadOptions } from '../options.js';
import { addPrerequisites } from './prerequisites.js';
import type { ReadReport } from '../rows/report.js';
import { readRows, type Start } from '../rows/rows.js';

export type Courses = CourseRows & { report: ReadReport };

type Role = 'course' | 'name' | 'retired' | 'prerequisite';

const NAME = [
  /^name$/,
  /^course(name|title)$/,
  /^title$/,
  /^(full|long|display)name$/,
  ...['training', 'item', 'class', 'module'].map((thing) => new RegExp(`^${thing}(name|title)$`)),
  /^(titre|(kurs)?titel|t[ií]tulo|titolo|标题)$/,
  /^(kursname|nom(ducours)?|nombredelcurso|nome|naam|课程名称?|名称)$/,
];

function courseColumns(course: Column): Columns<Role> {
  return {
    course,
    name: { names: [...NAME, /^course$/], optional: true },
    retired: { names: [/^(is)?retired$/], optional: true },
    prerequisite: {
      names: [/^prereq(uisite)?s?(course)?(id|code)s?$/, /^prereq(uisite)?s?(courses?)?$/],
      optional: true,
    },
  };
}

/** Goes by the headings first. If they lead to no enrolled id, it looks for the column that holds them. */
async function readCourseRows(
  table: Table,
  facts: Facts,
  kinds: Kinds,
  options: ReadOptions,
  start: Start<Role>,
): Promise<ReadReport> {
  const [sure, ...others] = COURSE;
  const usual = [sure, /^course(code|no|number)$/, /^id$/, /^code$/, ...others];
  const fits = (id: string): boolean => facts.courseIds.find(id) !== NONE;
  const withHeading = (heading?: string): Columns<Role> =>
    courseColumns({
      names: preferring(kinds.idColumn || undefined, preferring(options.courseColumn, usual)),
      fits,
      option: { flag: '--column-kind NAME=id', heading },
    });
  const chosen = Object.entries(options.columnKinds ?? {}).find(([, kind]) => kind === 'id')?.[0];
  if (chosen !== undefined) return readRows(table, withHeading(chosen), start);

  let hasStarted = false;
  try {
    return await readRows(table, withHeading(), (at, report, sample) => {
      const isRemembered = bareName(report.summary.columns[at.course].heading) === kinds.idColumn;
      hasStarted = isRemembered || sample.some((cells) => fits(cells[at.course] ?? ''));
      if (!hasStarted) throw new Error('The id column is in doubt.');
      return start(at, report, sample);
    });
  } catch (error) {
    if (hasStarted) throw error;
  }
  const isNamed = (headings: string[]): boolean => missingColumns(headings, withHeading()).length === 0;
  return readRows(table, withHeading(await findIdHeading(table, fits, isNamed)), start);
}

/** A line of words with nothing beside it, such as a report's footer, is not a course to recommend. */
function isRemark(cells: string[], place: number, facts: Facts): boolean {
  const isAlone = cells.every((cell, i) => i === place || cell === '');
  return isAlone && /\s|^[^\p{L}\p{N}]+$/u.test(cells[place]) && facts.courseIds.find(cells[place]) === NONE;
}

function columnsIn({ summary: { columns } }: ReadReport): CourseRows['has'] {
  const has = (use: RegExp): boolean => columns.some(({ takenAs = '' }) => use.test(takenAs));
  const relations = columns.map(({ heading, takenAs }) =>
    takenAs === 'prerequisite' ? takenAs : typeName(heading),
  );
  return {
    names: has(/^name$/),
    descriptions: has(/^description$/),
    retired: has(/^(whether .* )?retired$/),
    relations: new Set(relations.map((name) => name.toLowerCase())),
  };
}

export async function readCourses(
  table: Table,
  facts: Facts,
  kinds: Kinds,
  options: ReadOptions,
): Promise<Courses> {
  const names = new Map<number, string>();
  const retired = new Set<number>();
  const required: [number, string][] = [];
  let further: CourseColumns | undefined;

  const report = await readCourseRows(table, facts, kinds, options, (at, report) => {
    const { columns } = report.summary;
    const others = (further = new CourseColumns(report, facts, kinds, options));
    const { heading } = columns[at.course];
    kinds.settle(typeName(heading), 'id');
    const isTitle = at.name < 0 && NAME.some((name) => name.test(bareName(heading)));
    const cellAt = (cells: string[], place: number): string =>
      place >= 0 && columns[place].takenAs ? cells[place] : '';
    return (cells, line) => {
      if (columns.length > 1 && isRemark(cells, at.course, facts)) return report.drop('a remark', 1, line);
      const course = facts.courseIds.add(cells[at.course]);
      const [title, earlier] = [cellAt(cells, isTitle ? at.course : at.name), names.get(course)];
      const name = title.length > 1 && isBlank(title) ? '' : title;
      if (name.length > LIMITS.id) throw pastLimit('id', 'characters in a name', `Shorten ${quote(name)}.`);
      if (earlier !== undefined) report.merge('a repeated course', 1);
      // Of two names, the same one wins whichever row comes first.
      if (!earlier || name > earlier) names.set(course, detach(name));
      if (parseFlag(cellAt(cells, at.retired), 'retired')) retired.add(course);
      const before = cellAt(cells, at.prerequisite);
      if (!isBlank(before)) required.push([course, detach(before)]);
      others.add(course, cells);
    };
  });

  locating(table.name, () => {
    further?.finish(retired);
    if (retired.size === facts.courseIds.ids.length) {
      report.warn(
        'every course is retired, so every list will be empty. kgtrail inspect shows which columns say so.',
      );
    }
    addPrerequisites(required, facts, { report, retired });
  });
  const descriptions = further?.descriptions.joined() ?? new Map<number, string>();
  return {
    report,
    names,
    descriptions,
    retired,
    has: columnsIn(report),
    numbers: further?.numbers ?? new Map<string, Float64Array>(),
  };
}
