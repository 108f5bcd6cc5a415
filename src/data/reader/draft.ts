// Data as it is gathered, from files or from a model, and the one step that makes a Dataset of it.
import type { Access } from '../../core/access.js';
import { NONE, sharedArray } from '../../core/tensors.js';
import { enrolmentFields, type Dataset } from '../dataset.js';
import { Outcome } from '../enrolments.js';
import { packTexts } from '../texts.js';
import { WordBagBuilder, type Bag } from '../words/bags.js';
import type { EnrolmentRows } from './enrolments/enrolments.js';
import type { Facts } from './graph/facts.js';
import { buildEnrolments } from './enrolments/histories.js';
import type { ReadRules } from './options.js';
import { buildViews, type ViewRows } from './enrolments/views.js';

/** What the courses file says besides facts, by each course's number in `facts.courseIds`. */
export interface CourseRows {
  /** Of every course that has a row. */
  names: Map<number, string>;
  /** Plain text of at most 2,000 characters from every column of the kind `text`, or a model's words of it. */
  descriptions: Map<number, string | (() => Bag)>;
  retired: Set<number>;
  /** By column. NaN, or past the end, where a course has none. */
  numbers: Map<string, Float64Array>;
  /** Which of these the file has a column for. */
  has: { names: boolean; descriptions: boolean; retired: boolean; relations: Set<string> };
}

/** Ids are numbered as they were first met. */
export interface Draft {
  facts: Facts;
  enrolments: EnrolmentRows;
  courses: CourseRows;
  views: ViewRows;
  rules: ReadRules;
  access?: Access;
}

export function noCourseRows(): CourseRows {
  const has = { names: false, descriptions: false, retired: false, relations: new Set<string>() };
  return { names: new Map(), descriptions: new Map(), retired: new Set(), numbers: new Map(), has };
}

type CourseFields = Pick<Dataset, 'names' | 'retired' | 'listed' | 'numericColumns' | 'numbers'>;

function describeCourses(rows: CourseRows, places: Uint32Array, count: number): CourseFields {
  const names = new Array<string>(count).fill('');
  const [retired, listed] = [sharedArray(Uint8Array, count), sharedArray(Uint8Array, count)];
  rows.names.forEach((name, course) => {
    names[places[course]] = name;
    listed[places[course]] = 1;
  });
  for (const course of rows.retired) if (places[course] !== NONE) retired[places[course]] = 1;
  const numericColumns = [...rows.numbers.keys()].sort();
  const numbers = sharedArray(Float64Array, numericColumns.length * count).fill(NaN);
  numericColumns.forEach((name, column) => {
    rows.numbers.get(name)?.forEach((number, course) => {
      if (!Number.isNaN(number)) numbers[column * count + places[course]] = number;
    });
  });
  return { names: packTexts(names), retired, listed, numericColumns, numbers };
}

/** 1 for each course that somebody took or failed. */
export function enrolledCourses({ facts, enrolments: { courses, outcomes } }: Draft): Uint8Array {
  const enrolled = new Uint8Array(facts.courseIds.ids.length);
  for (let row = 0; row < courses.length; row++)
    if (outcomes[row] !== Outcome.notTaken) enrolled[courses[row]] = 1;
  return enrolled;
}

function sortedByName<T extends object>(record: T): T {
  const given = Object.entries(record).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.sort(([a], [b]) => (a < b ? -1 : 1))) as T;
}

/** Uses the draft up. */
export function assemble(draft: Draft): Dataset {
  const { facts, courses, rules, access } = draft;
  const known = enrolledCourses(draft);
  const bags = new WordBagBuilder();
  courses.names.forEach((name, course) => {
    const description = courses.descriptions.get(course);
    bags.add(course, name, typeof description === 'function' ? description() : description);
    known[course] = 1;
  });
  const { coursePlaces, courseCount, ...graph } = facts.finish(known);
  const { learners, enrolments } = buildEnrolments(
    draft.enrolments,
    coursePlaces,
    rules.options.minEnrolments,
  );
  const hidden = new Set(rules.hiddenIds);
  const data = {
    ...graph,
    ...describeCourses(courses, coursePlaces, courseCount),
    ...bags.finish(coursePlaces, courseCount, draft.enrolments.learnerIds.ids, hidden),
    learners,
    ...enrolmentFields(enrolments),
    rules: sortedByName({
      ...rules,
      options: sortedByName(rules.options),
      hiddenIds: [...hidden].sort((a, b) => a - b),
    }),
    ...(access && { access }),
  };
  return { ...data, views: buildViews(draft.views, data) };
}
