// Judges paths from the data alone. It shares no code with the addon's rules, so that it can catch them out.
import type { Catalogue } from '../data/catalogue.js';
import { listAt, listCount, listLength } from '../core/ragged.js';
import { FIRST_RELATION, LEARNER, TAKEN_NEXT, TAKEN_WITH, WORD } from '../methods/recommender.js';

/** `relations[i]` and `counts[i]` are of the step to `nodes[i + 1]`. */
export interface Path {
  nodes: number[];
  relations: number[];
  counts: number[];
}

function tookBoth({ learnersOf }: Catalogue, first: number, second: number): number {
  const [a, b] = [listAt(learnersOf, first), listAt(learnersOf, second)];
  let count = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) count++;
    if (a[i] < b[j]) i++;
    else j++;
  }
  return count;
}

function isWeakCount(catalogue: Catalogue, pair: [number, number], soonAfter?: number): boolean {
  const count = soonAfter ?? tookBoth(catalogue, ...pair);
  const sizes = pair.map((course) => listLength(catalogue.learnersOf, course));
  return (
    count < catalogue.minLearners ||
    sizes.some((size) => size <= 20 && size - count <= 1) ||
    5 * count * listCount(catalogue.histories) < 6 * sizes[0] * sizes[1] ||
    (soonAfter !== undefined && 10 * count < Math.min(...sizes))
  );
}

/** The courses that have a fact with a node. */
export function holderCount({ facts, learnersOf }: Catalogue, node: number): number {
  let holders = 0;
  for (let edge = facts.offsets[node]; edge < facts.offsets[node + 1]; edge++) {
    const isNew = edge === facts.offsets[node] || facts.tails[edge] !== facts.tails[edge - 1];
    if (isNew && facts.tails[edge] < listCount(learnersOf)) holders++;
  }
  return holders;
}

/** Of those on offer; none, for a node that is a course. */
function wordHolders({ topics }: Catalogue, node: number): number {
  return listLength(topics.courses, node);
}

function hasWeakStep(catalogue: Catalogue, { nodes, relations, counts }: Path): boolean {
  return relations.some((relation, i) => {
    const [from, to] = [nodes[i], nodes[i + 1]];
    if (relation === TAKEN_NEXT) return isWeakCount(catalogue, [from, to], counts[i]);
    if (relation === TAKEN_WITH) return isWeakCount(catalogue, [from, to]);
    if (to === LEARNER) return isWeakCount(catalogue, [from, nodes[i + 2]]);
    const isShared = relation < FIRST_RELATION && relations[i + 1] < FIRST_RELATION;
    const holders = isShared
      ? holderCount(catalogue, to)
      : relation === WORD
        ? wordHolders(catalogue, to)
        : 0;
    return holders > 3 && 4 * holders >= listCount(catalogue.learnersOf);
  });
}

/** For each path of one result, whether it is weak. docs/evaluation.md says what that is. */
export function weakReasons(catalogue: Catalogue, paths: Path[]): boolean[] {
  const countedFrom = paths.map(({ nodes, relations }) =>
    relations.length === 1 + Number(nodes[1] === LEARNER) && relations[0] >= TAKEN_NEXT ? nodes[0] : NaN,
  );
  return paths.map(
    (path, i) =>
      countedFrom.slice(0, i).some((from) => from === countedFrom[i]) || hasWeakStep(catalogue, path),
  );
}
