import { InputError } from '../../core/errors.js';
import { NONE } from '../../core/tensors.js';
import { bareName, isBlank, parseFlag, quote, splitValues } from '../cells.js';
import { formatCount, LIMITS, pastLimit } from '../limits.js';
import { locating, type Table } from '../tables/table.js';
import type { ReadReport, ColumnReport } from './report.js';
import { AttributeColumn, forbiddenColumn } from './attributes.js';
import type { Facts } from './facts.js';
import { COURSE, preferring, typeName, type Columns } from './headings.js';
import { detach } from './numbering.js';
import type { ReadOptions } from './options.js';
import { readRows } from './rows.js';

/** What the courses file says besides facts, by each course's number in `facts.courseIds`. */
export interface Courses {
  report: ReadReport;
  /** Of every course that has a row. */
  names: Map<number, string>;
  retired: Set<number>;
}

interface Attribute {
  place: number;
  report: ColumnReport;
  column: AttributeColumn;
}

function courseColumns(
  facts: Facts,
  options: ReadOptions,
): Columns<'course' | 'name' | 'retired' | 'prerequisite'> {
  const [sure, ...others] = COURSE;
  return {
    course: {
      names: preferring(options.courseColumn, [
        sure,
        /^course(code|no|number)$/,
        /^id$/,
        /^code$/,
        ...others,
      ]),
      fits: (id) => facts.courseIds.find(id) !== NONE,
    },
    name: {
      names: [/^name$/, /^course(name|title)$/, /^title$/, /^(full|long|display)name$/, /^course$/],
      optional: true,
    },
    retired: { names: [/^(is)?retired$/], optional: true },
    prerequisite: {
      names: [/^prereq(uisite)?s?(course)?(id|code)s?$/, /^prereq(uisite)?s?(courses?)?$/],
      optional: true,
    },
  };
}

function isListed(names: readonly string[] = [], heading: string): boolean {
  return names.some((name) => bareName(name) === bareName(heading));
}

/** A line of words with nothing beside it, such as a report's footer, is not a course to recommend. */
function isRemark(cells: string[], place: number, facts: Facts): boolean {
  const isAlone = cells.every((cell, i) => i === place || cell === '');
  return isAlone && /\s|^[^\p{L}\p{N}]+$/u.test(cells[place]) && facts.courseIds.find(cells[place]) === NONE;
}

function startAttributes(reports: ColumnReport[], facts: Facts, options: ReadOptions): Attribute[] {
  const { keepColumns = [], ignoreColumns = [] } = options;
  // A type of the edges file may be kept too.
  for (const name of [...keepColumns.filter((name) => !facts.types.has(typeName(name))), ...ignoreColumns]) {
    if (reports.some(({ heading }) => isListed([name], heading))) continue;
    throw new InputError(`there is no column ${quote(name)}. Check --keep-columns and --ignore-columns.`);
  }
  return reports.flatMap((report, place) => {
    const name = typeName(report.heading);
    if (isListed(ignoreColumns, report.heading) && report.takenAs !== 'course') {
      reports[place] = { heading: report.heading, leftOut: 'as asked' };
      return [];
    }
    if (report.takenAs) return [];
    report.leftOut = forbiddenColumn(name);
    if (report.leftOut) return [];
    return [
      { place, report, column: new AttributeColumn(facts, name, isListed(keepColumns, report.heading)) },
    ];
  });
}

function judgeAttributes(attributes: Attribute[], facts: Facts, report: ReadReport): void {
  for (const { report: verdict, column } of attributes) {
    verdict.leftOut = column.objection();
    if (!verdict.leftOut) verdict.takenAs = `relation ${column.group.relation}`;
    else {
      facts.remove(column.group, () => true);
      report.warn(
        `left out the column ${quote(verdict.heading)} (${verdict.leftOut}). --keep-columns would use it.`,
      );
    }
  }
}

/** A course that is known only as a prerequisite still has to be taken first, but cannot be recommended. */
function addPrerequisites(required: Map<number, string[]>, facts: Facts, { report, retired }: Courses): void {
  const { courseIds } = facts;
  const known = courseIds.ids.length;
  const isKnown = (id: string): boolean => courseIds.find(id) !== NONE;
  const ids = [...required.values()].flat().filter((id) => !/^none$/i.test(id) || isKnown(id));
  if (ids.length > 0 && !ids.some(isKnown) && ids.some((id) => id.includes(' '))) {
    return report.warn(`left out the prerequisites, which must be course ids and not ${quote(ids[0])}.`);
  }
  for (const id of ids) courseIds.add(id);
  const group = facts.addGroup({
    relation: 'prerequisite',
    directed: true,
    headType: 'course',
    tailType: 'course',
  });
  for (const [course, own] of required) {
    for (const id of own.filter(isKnown)) {
      group.heads.push(course);
      group.tails.push(courseIds.find(id));
    }
  }
  const unknown = courseIds.ids.slice(known);
  unknown.forEach((_, i) => retired.add(known + i));
  if (unknown.length === 0) return;
  report.warn(
    `some prerequisites (${formatCount(unknown.length)}, such as ${quote(unknown[0])}) are no known course, and count as retired.`,
  );
}

export async function readCourses(table: Table, facts: Facts, options: ReadOptions): Promise<Courses> {
  const names = new Map<number, string>();
  const retired = new Set<number>();
  const required = new Map<number, string[]>();
  let attributes: Attribute[] = [];

  const report = await readRows(table, courseColumns(facts, options), (at, report) => {
    const { columns } = report.summary;
    attributes = startAttributes(columns, facts, options);
    const cellAt = (cells: string[], place: number): string =>
      place >= 0 && columns[place].takenAs ? cells[place] : '';
    return (cells, line) => {
      if (columns.length > 1 && isRemark(cells, at.course, facts)) return report.drop('a remark', 1, line);
      const course = facts.courseIds.add(cells[at.course]);
      const [name, earlier] = [cellAt(cells, at.name), names.get(course)];
      if (name.length > LIMITS.id) throw pastLimit('id', 'characters in a name', `Shorten ${quote(name)}.`);
      if (earlier !== undefined) report.merge('a repeated course', 1);
      // Of two names, the same one wins whichever row comes first.
      if (!earlier || name > earlier) names.set(course, detach(name));
      if (parseFlag(cellAt(cells, at.retired), 'retired')) retired.add(course);
      const before = cellAt(cells, at.prerequisite);
      if (!isBlank(before)) {
        const ids = required.get(course) ?? [];
        for (const id of splitValues(detach(before))) ids.push(id);
        required.set(course, ids);
      }
      for (const { place, column } of attributes) column.add(course, cells[place]);
    };
  });

  const courses = { report, names, retired };
  judgeAttributes(attributes, facts, report);
  locating(table.name, () => addPrerequisites(required, facts, courses));
  return courses;
}
