import { NONE } from '../../../core/tensors.js';
import { isNoValue, quote, splitValues } from '../../cells.js';
import { courseCount, findRelation, type Dataset } from '../../dataset.js';
import { formatCount } from '../../limits.js';
import { textAt } from '../../texts.js';
import type { Courses } from './courses.js';
import type { Facts } from '../graph/facts.js';
import { groupRows } from '../group.js';
import { isBracketed, splitBrackets, splitCommas } from './lists.js';

/** Such as `CS 101 or consent`. As a course, it could never be taken. */
const PROSE = / or |(\S+ +){3}/i;

/** An id may itself hold a comma, or read like a blank. */
function idsIn(cell: string, isKnown: (id: string) => boolean): string[] {
  const split = (value: string): string[] => {
    if (isKnown(value)) return [value];
    if (isBracketed(value)) return splitBrackets(value);
    const joined = value.split(/,? (?:and|&|\+) |, /i);
    if (joined.every(isKnown)) return joined;
    const parts = cell.includes('|') ? [value] : splitCommas(value);
    return parts.some(isKnown) || !parts.some((part) => part.includes(' ')) ? parts : [value];
  };
  return splitValues(cell)
    .flatMap(split)
    .filter((id) => isKnown(id) || !isNoValue(id));
}

/** A course that is known only as a prerequisite still has to be taken first, but cannot be recommended. */
export function addPrerequisites(
  cells: [course: number, cell: string][],
  facts: Facts,
  { report, retired }: Pick<Courses, 'report' | 'retired'>,
): void {
  const { courseIds } = facts;
  const known = courseIds.ids.length;
  const isKnown = (id: string): boolean => courseIds.find(id) !== NONE;
  const required = cells.map(([, cell]) => idsIn(cell, isKnown));
  const ids = required.flat();
  const areNames = !ids.some(isKnown) && ids.some((id) => id.includes(' '));
  const isProse = (id: string): boolean => areNames || (!isKnown(id) && PROSE.test(id));
  const prose = ids.find(isProse);
  if (prose) {
    const which = areNames ? 'the' : 'some';
    report.warn(`left out ${which} prerequisites, which must be course ids and not ${quote(prose)}.`);
  }
  const group = facts.addGroup({
    relation: 'prerequisite',
    directed: true,
    headType: 'course',
    tailType: 'course',
  });
  cells.forEach(([course], row) => {
    for (const id of required[row].filter((own) => !isProse(own))) {
      group.heads.push(course);
      group.tails.push(courseIds.add(id));
    }
  });
  const unknown = courseIds.ids.slice(known);
  unknown.forEach((_, i) => retired.add(known + i));
  if (unknown.length === 0) return;
  report.warn(
    `some prerequisites (${formatCount(unknown.length)}, such as ${quote(unknown[0])}) are no known course, and count as retired.`,
  );
}

const CYCLE_SHOWN = 6;

/** Courses of which each requires the next, and the last the first. A depth-first search without recursion. */
function findCycle(data: Dataset): number[] | undefined {
  const [prerequisite, courses] = [findRelation(data, 'prerequisite'), courseCount(data)];
  if (prerequisite < 0) return undefined;
  const { heads, relations, tails } = data.facts;
  const isWanted = (fact: number): boolean =>
    relations[fact] === prerequisite && heads[fact] < courses && tails[fact] < courses;
  const factsOf = groupRows(
    heads.map((head, fact) => (isWanted(fact) ? head : NONE)),
    courses,
  );
  const next = factsOf.offsets.slice();
  const isOnPath = new Uint8Array(courses);
  for (let start = 0; start < courses; start++) {
    if (next[start] === factsOf.offsets[start + 1]) continue;
    for (const path = [start]; path.length > 0;) {
      const course = path[path.length - 1];
      isOnPath[course] = Number(next[course] < factsOf.offsets[course + 1]);
      if (!isOnPath[course]) path.pop();
      else {
        const required = tails[factsOf.values[next[course]++]];
        if (isOnPath[required]) return path.slice(path.indexOf(required));
        path.push(required);
      }
    }
  }
  return undefined;
}

/** One warning if some courses require each other. */
export function cycleWarnings(data: Dataset): string[] {
  const cycle = findCycle(data);
  if (!cycle) return [];
  const named = (course: number): string => quote(textAt(data.types[0].ids, course));
  const steps = [...cycle.slice(0, CYCLE_SHOWN).map(named), ...(cycle.length > CYCLE_SHOWN ? ['…'] : [])];
  return [
    `The prerequisites form a cycle: ${[...steps, steps[0]].join(' requires ')}. ` +
      'Nobody can become eligible for these courses until you remove one of those links.',
  ];
}
