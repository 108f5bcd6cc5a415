// Facts that are taken out again once every file is in.
import { listAt } from '../../../core/ragged.js';
import { formatCount } from '../../limits.js';
import type { Facts } from './facts.js';
import { groupRows } from '../group.js';

const CONCEPT = /^concepts?$/;

/** Removes every fact about the unwanted values of a type, and returns how many. */
export function removeValues(facts: Facts, type: string, unwanted: boolean[]): number {
  const groups = facts.groups.filter(({ headType, tailType }) => headType === type || tailType === type);
  return groups.reduce((removed, group) => {
    const [atHead, atTail] = [group.headType === type, group.tailType === type];
    return (
      removed + facts.remove(group, (head, tail) => (atHead && unwanted[head]) || (atTail && unwanted[tail]))
    );
  }, 0);
}

/** The papers' filter: a concept stays only if at least `least` courses cover it. */
export function removeRareConcepts(facts: Facts, least: number): string[] {
  const type = [...facts.types.keys()].find((name) => CONCEPT.test(name));
  if (!type) return ['There is no concept column, so --min-concept-courses does nothing.'];
  const { ids } = facts.idsOf(type);
  const covers = facts.groups.flatMap(({ headType, tailType, heads, tails }) => {
    if (headType === 'course' && tailType === type) return [{ courses: heads, concepts: tails }];
    return headType === type && tailType === 'course' ? [{ courses: tails, concepts: heads }] : [];
  });
  const indexed = covers.map(({ courses, concepts }) => ({
    courses: courses.items,
    factsOf: groupRows(concepts.items, ids.length),
  }));
  const rare = ids.map((_, concept) => {
    const own = indexed.flatMap(({ courses, factsOf }) =>
      Array.from(listAt(factsOf, concept), (fact) => courses[fact]),
    );
    return new Set(own).size < least;
  });
  const count = formatCount(rare.filter(Boolean).length);
  return removeValues(facts, type, rare) > 0
    ? [`Left out the concepts (${count}) in fewer than ${least} courses.`]
    : [];
}
