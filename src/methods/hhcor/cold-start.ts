// Gives a course that training has not seen the vectors of the courses that it shares attributes or learners with.
import type { Catalogue } from '../../data/catalogue.js';
import { aggregateHyperedges } from '../../engine/hyperedges.js';
import { listAt, listCount, listLength } from '../../core/ragged.js';
import { range } from '../../core/tensors.js';
import type { HhcorWeights } from './weights.js';

/** Of a course's attributes, of its learners, and of the courses that any of those has. */
const LOOKED_AT = 32;
const COURSES_PER_CALL = 1024;
/** A new course's count of learners understates its appeal, so the bias follows it only to this power. */
const POPULARITY = 0.5;

/** Trained courses with weights that add up to 1. A small group of courses counts for more than a large one. */
function relativesOf(
  course: number,
  { facts, learnersOf, histories }: Catalogue,
  trained: Uint8Array,
): Map<number, number> {
  const courses = listCount(learnersOf);
  const neighbours = { offsets: facts.offsets, values: facts.tails };
  const attributes = Array.from(listAt(neighbours, course), (node) =>
    node < courses ? Uint32Array.of(node) : listAt(neighbours, node),
  );
  const groups = [
    ...attributes
      .sort((a, b) => a.length - b.length)
      .filter((group) => group.length > 1 || group[0] !== course)
      .slice(0, LOOKED_AT),
    ...Array.from(listAt(learnersOf, course).subarray(0, LOOKED_AT), (learner) => listAt(histories, learner)),
  ];
  const relatives = new Map<number, number>();
  let total = 0;
  for (const group of groups) {
    for (const other of group.subarray(0, LOOKED_AT)) {
      if (!trained[other]) continue;
      relatives.set(other, (relatives.get(other) ?? 0) + 1 / group.length);
      total += 1 / group.length;
    }
  }
  for (const [other, weight] of relatives) relatives.set(other, weight / total);
  return relatives;
}

/** In place. A course with no trained relative gets zeros, and the lowest bias. */
export function embedColdCourses({ encoder, scorer, trained }: HhcorWeights, catalogue: Catalogue): void {
  const { bias } = scorer;
  const dim = scorer.courses.length / bias.length;
  const untrained = range(bias.length).filter((course) => !trained[course]);
  const lowest = bias.reduce((low, value, course) => (trained[course] ? Math.min(low, value) : low), 0);
  const appeal = (course: number): number =>
    POPULARITY * Math.log(listLength(catalogue.learnersOf, course) + 1);

  for (let first = 0; first < untrained.length; first += COURSES_PER_CALL) {
    const courses = untrained.subarray(first, first + COURSES_PER_CALL);
    const [offsets, values, weights]: number[][] = [[0], [], []];
    for (const course of courses) {
      const relatives = relativesOf(course, catalogue, trained);
      bias[course] = appeal(course) + (relatives.size > 0 ? 0 : lowest);
      for (const [other, weight] of relatives) {
        values.push(other);
        weights.push(weight);
        bias[course] += weight * (bias[other] - appeal(other));
      }
      offsets.push(values.length);
    }
    const hyperedges = { offsets: new Uint32Array(offsets), values: new Uint32Array(values) };
    for (const vertices of [encoder.vertices, scorer.courses]) {
      const means = aggregateHyperedges({ vertices, dim, hyperedges, weights: new Float32Array(weights) });
      courses.forEach((course, i) => vertices.set(means.subarray(i * dim, (i + 1) * dim), course * dim));
    }
  }
}
