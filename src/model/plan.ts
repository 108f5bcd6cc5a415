// The way to a goal. native/cpu/serving/plan.cpp does the work.
import { InputError } from '../core/errors.js';
import { whole, type Given } from '../core/options.js';
import { formatCount } from '../data/limits.js';
import type { Forms, NumberedQuery } from '../methods/recommender.js';
import type { Advice } from './advice.js';
import type { Labels } from './labels.js';
import { listsOf, type Recommendation } from './lists.js';
import type { Query } from './query-options.js';

const MOST_PREREQUISITES = 1_000;
/** Of a chain of prerequisites, in a message. */
const MOST_NAMED = 8;

export const PLAN_OPTIONS = {
  steps: { ...whole(0, 50), description: 'Most courses between the prerequisites and the goal', default: 3 },
};

export type PlanQuery = Query & Given<typeof PLAN_OPTIONS>;

/** In the order of `Obstacle` in native/cpu/serving/prerequisites.h, from 1. */
const OBSTACLES = ['taken', 'retired', 'cycle', 'tooMany'] as const;

interface Obstructed {
  obstacle: number;
  /** From the goal, by prerequisites, to the course at fault. */
  chain: Uint32Array;
}

function refusal({ obstacle, chain }: Obstructed, labels: Labels): InputError {
  const [goal, ...needed] = Array.from(chain, (course) => {
    const { id, name } = labels.node(course);
    return name === id ? `"${id}"` : `"${name}" [${id}]`;
  });
  if (needed.length > MOST_NAMED) needed.splice(1, needed.length - MOST_NAMED, 'a chain of others');
  const needs = `it needs ${needed.join(', which needs ')}`;
  const causes = {
    taken: 'it is already taken',
    retired: needed.length > 0 ? `${needs}, which is retired` : 'it is retired',
    cycle: `its prerequisites form a cycle, as ${needs}`,
    tooMany: `it has more than ${formatCount(MOST_PREREQUISITES)} unmet prerequisites`,
  };
  return new InputError(`There is no plan for ${goal}: ${causes[OBSTACLES[obstacle - 1]]}.`);
}

function planOf(found: Forms['worded'] | Obstructed, labels: Labels, query: NumberedQuery): Recommendation[] {
  if ('obstacle' in found) throw refusal(found, labels);
  return listsOf(labels, [query], found)[0];
}

export const PLAN: Advice<Recommendation[]> = {
  operation: 'planCourses',
  limits: { mostPrerequisites: MOST_PREREQUISITES },
  options: PLAN_OPTIONS,
  answer: planOf,
};
