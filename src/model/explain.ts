// Why a course is in a list, or why it is not. native/cpu/serving/explanation.cpp does the work.
import type { Forms, NumberedQuery } from '../methods/recommender.js';
import type { Advice } from './advice.js';
import type { Labels } from './labels.js';
import { listsOf, type Recommendation } from './lists.js';

/** How far down its list a course is looked for. */
export const RANK_DEPTH = 1_000;

/** In the order of `Block` in native/cpu/serving/allowed.h. */
export const BLOCKS = [null, 'taken', 'retired', 'filter', 'prerequisites', 'surpassed'] as const;

export interface Contribution {
  course: string;
  name: string;
  /** What the score loses without this course; negative if it gains. */
  effect: number;
}

export interface Explanation extends Recommendation {
  /** From 1. Null if the course is blocked, or not among the first 1,000. */
  rank: number | null;
  blockedBy: (typeof BLOCKS)[number];
  /** Its direct prerequisites that the history lacks. */
  missing: string[];
  /** Of the history's courses, the largest first. */
  contributions: Contribution[];
}

type Found = Forms['worded'] & {
  rank: number;
  block: number;
  missing: Uint32Array;
  sources: Uint32Array;
  effects: Float64Array;
};

function explanationOf(found: Found, labels: Labels, query: NumberedQuery): Explanation {
  const [[{ reasons, ...result }]] = listsOf(labels, [query], found);
  const contributions = Array.from(found.sources, (source, i): Contribution => {
    const { id, name } = labels.node(source);
    return { course: id, name, effect: found.effects[i] };
  });
  return {
    ...result,
    rank: found.rank || null,
    blockedBy: BLOCKS[found.block],
    missing: Array.from(found.missing, (course) => labels.node(course).id),
    contributions: contributions.sort((a, b) => b.effect - a.effect),
    reasons,
  };
}

export const EXPLAIN: Advice<Explanation> = {
  operation: 'explainCourse',
  limits: { depth: RANK_DEPTH },
  options: {},
  answer: explanationOf,
};
