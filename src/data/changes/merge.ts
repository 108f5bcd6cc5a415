// Adds what a Dataset holds to a draft. Where both speak of one thing, the draft is the newer and stands.
import { InputError } from '../../core/errors.js';
import { listAt } from '../../core/ragged.js';
import { NONE } from '../../core/tensors.js';
import { learnerCount, typeOf, type Dataset } from '../dataset.js';
import { isOrdered, Outcome, type EnrolmentColumns } from '../enrolments.js';
import { enrolledCourses, noCourseRows, type Draft } from '../reader/draft.js';
import { Facts, type FactGroup } from '../reader/graph/facts.js';
import { Numbering } from '../reader/numbering.js';
import { ReadReport } from '../reader/rows/report.js';
import { NO_ENROLMENTS } from '../reader/rows/source.js';
import { ViewRows } from '../reader/enrolments/views.js';
import { allTexts, textAt } from '../texts.js';
import { descriptionBag } from '../words/bags.js';

/** For each course of `data`, its number in the draft or NONE. */
type Numbers = Uint32Array;

function addFacts(
  { facts, courses }: Draft,
  data: Dataset,
  numbers: Numbers,
  wanted: (head: number) => boolean,
): void {
  const groups = new Map<number, FactGroup>();
  const nodes = new Map<number, number>();
  const numberOf = (node: number): number => {
    if (node < numbers.length) return numbers[node];
    const { name, first, ids } = typeOf(data, node);
    if (!nodes.has(node)) nodes.set(node, facts.idsOf(name).add(textAt(ids, node - first)));
    return nodes.get(node) as number;
  };
  const isColumn = data.relations.map(({ name }) => courses.has.relations.has(name.toLowerCase()));
  data.facts.heads.forEach((head, fact) => {
    const [relation, tail] = [data.facts.relations[fact], data.facts.tails[fact]];
    if (!wanted(head) || numbers[tail] === NONE || (isColumn[relation] && courses.names.has(numbers[head])))
      return;
    const [headType, tailType] = [typeOf(data, head), typeOf(data, tail)];
    const { name, directed } = data.relations[relation];
    const key =
      (relation * data.types.length + data.types.indexOf(headType)) * data.types.length +
      data.types.indexOf(tailType);
    const group =
      groups.get(key) ??
      facts.addGroup({ relation: name, directed, headType: headType.name, tailType: tailType.name });
    groups.set(key, group);
    group.heads.push(numberOf(head));
    group.tails.push(numberOf(tail));
  });
}

/** A course's newer row stands for the columns that its file has, and the others keep their values. */
function addCourses(draft: Draft, data: Dataset, numbers: Numbers, wanted: (node: number) => boolean): void {
  addFacts(draft, data, numbers, wanted);
  const { names, descriptions, retired, has, numbers: columns } = draft.courses;
  data.numericColumns.forEach((name, column) => {
    const values = new Float64Array(draft.facts.courseIds.ids.length).fill(NaN);
    values.set(columns.get(name) ?? []);
    numbers.forEach((number, course) => {
      if (!wanted(course) || (names.has(number) && has.relations.has(name.toLowerCase()))) return;
      values[number] = data.numbers[column * numbers.length + course];
    });
    columns.set(name, values);
  });
  const enrolled = enrolledCourses(draft);
  numbers.forEach((number, course) => {
    if (!wanted(course)) return;
    const hasRow = names.has(number);
    // One that has no row was retired only for being unknown, which an enrolment ends.
    const stays = data.listed[course] ? !(hasRow && has.retired) : !hasRow && !enrolled[number];
    if (data.retired[course] && stays) retired.add(number);
    if (!data.listed[course]) return;
    if (!(hasRow && has.names)) names.set(number, textAt(data.names, course));
    if (!(hasRow && has.descriptions)) descriptions.set(number, () => descriptionBag(data, course));
  });
}

/** The order columns of `added` followed by those of the model's `rows`. A value that one side lacks is unknown. */
function joinOrder(
  added: EnrolmentColumns,
  stored: EnrolmentColumns,
  rows: Uint32Array,
): Pick<EnrolmentColumns, 'times' | 'positions'> {
  if (!isOrdered(stored)) return { times: undefined, positions: undefined };
  const count = added.courses.length;
  if (stored.times && !added.times && added.outcomes.some((outcome) => outcome !== Outcome.notTaken)) {
    throw new InputError('The model orders enrolments by time, and these have none. Give each row its time.');
  }
  // With no order of their own, they follow the stored ones, as one set.
  const next = (stored.positions?.reduce((a, b) => Math.max(a, b), -1) ?? 0) + 1;
  const [times, positions] = (['times', 'positions'] as const).map((name) => {
    const [own, old] = [added[name], stored[name]];
    if (!own && !old) return undefined;
    const column = new Float64Array(count + rows.length).fill(-Infinity);
    column.set(own ?? new Float64Array(count).fill(isOrdered(added) ? -Infinity : next));
    if (old) for (let i = 0; i < rows.length; i++) column[count + i] = old[rows[i]];
    return column;
  });
  return { times, positions };
}

/** A newer row for the same learner and course takes a row's place, unless it went the same way: that is a repeat. */
function addEnrolments(
  draft: Draft,
  data: Dataset,
  numbers: Numbers,
  wanted: (learner: number) => boolean,
): void {
  const added = draft.enrolments;
  const { offsets, courses, outcomes } = data.enrolments;
  const pair = (learner: number, course: number): number =>
    learner * draft.facts.courseIds.ids.length + course;
  const newer = new Map<number, number>();
  added.learners.forEach((learner, row) => {
    const key = pair(learner, added.courses[row]);
    newer.set(key, Math.min(newer.get(key) ?? Infinity, added.outcomes[row]));
  });

  const [count, changed] = [added.courses.length, added.learnerIds.ids.length];
  const learners = new Uint32Array(count + courses.length);
  const all = { courses: new Uint32Array(learners.length), outcomes: new Uint8Array(learners.length) };
  const rows = new Uint32Array(courses.length);
  learners.set(added.learners);
  all.courses.set(added.courses);
  all.outcomes.set(added.outcomes);
  let end = count;
  for (let learner = 0; learner < learnerCount(data); learner++) {
    if (!wanted(learner)) continue;
    const id = textAt(data.learners, learner);
    const number = added.learnerIds.add(id);
    for (let row = offsets[learner]; row < offsets[learner + 1]; row++) {
      if (
        number < changed &&
        (newer.get(pair(number, numbers[courses[row]])) ?? outcomes[row]) !== outcomes[row]
      )
        continue;
      rows[end - count] = row;
      learners[end] = number;
      all.courses[end] = numbers[courses[row]];
      all.outcomes[end++] = outcomes[row];
    }
    for (const node of listAt(data.views, learner)) {
      const { ids, first } = typeOf(data, node);
      draft.views.add(id, textAt(ids, node - first));
    }
  }
  draft.enrolments = {
    ...added,
    learners: learners.subarray(0, end),
    courses: all.courses.subarray(0, end),
    outcomes: all.outcomes.subarray(0, end),
    ...joinOrder(added, data.enrolments, rows.subarray(0, end - count)),
  };
}

/** All of it, or all but some learners. */
export function addDataset(
  draft: Draft,
  data: Dataset,
  wanted: (learner: number) => boolean = () => true,
): void {
  const numbers = Uint32Array.from(allTexts(data.types[0].ids), (id) => draft.facts.courseIds.add(id));
  addCourses(draft, data, numbers, () => true);
  addEnrolments(draft, data, numbers, wanted);
}

export function draftOf(data: Dataset, wanted?: (learner: number) => boolean): Draft {
  const [none, report] = [new Uint32Array(), new ReadReport(NO_ENROLMENTS)];
  const draft: Draft = {
    facts: new Facts(),
    enrolments: {
      report,
      learnerIds: new Numbering(),
      learners: none,
      courses: none,
      outcomes: new Uint8Array(),
      rules: {},
    },
    courses: noCourseRows(),
    views: new ViewRows(),
    rules: data.rules,
    access: data.access,
  };
  addDataset(draft, data, wanted);
  return draft;
}

/**
 * Only a column that says so brings a retired course back. One whose row has gone from today's file keeps
 * that row, for as long as the data names it.
 */
export function keepRetired(draft: Draft, earlier: Dataset): void {
  const numbers = Uint32Array.from(allTexts(earlier.types[0].ids), (id) => draft.facts.courseIds.find(id));
  const rowless = new Set<number>();
  numbers.forEach((number, course) => {
    if (number === NONE || !earlier.retired[course] || !earlier.listed[course]) return;
    if (!draft.courses.names.has(number)) rowless.add(course);
    else if (!draft.rules.marksRetired) draft.courses.retired.add(number);
  });
  if (rowless.size > 0) addCourses(draft, earlier, numbers, (node) => rowless.has(node));
}
