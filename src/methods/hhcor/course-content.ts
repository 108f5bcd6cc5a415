// The concepts and videos of each course.
import { courseCount, findRelation } from '../../data/dataset.js';
import { buildLists, listLength, type Lists } from '../../core/ragged.js';
import type { Input } from '../method.js';
import type { HhcorConfig } from './config.js';

export interface CourseContent {
  /** The most telling first. */
  concept: Lists;
  /** Ascending. */
  video: Lists;
}

const MOST_CONCEPTS = 128;

export function contentOf({ data, catalogue }: Input, config: HhcorConfig): CourseContent {
  const { offsets, tails, relations } = catalogue.facts;
  const courses = courseCount(data);
  const valuesOf = (course: number, wanted: (relation: number) => boolean): number[] => {
    const values: number[] = [];
    for (let edge = offsets[course]; edge < offsets[course + 1]; edge++) {
      const node = tails[edge];
      if (node >= courses && node !== values.at(-1) && wanted(relations[edge] >> 1)) values.push(node);
    }
    return values;
  };

  const video = findRelation(data, 'video');
  const named = config.conceptRelations.map((name) => findRelation(data, name)).filter((found) => found >= 0);
  const isConcept = (relation: number): boolean =>
    named.length > 0 ? named.includes(relation) : relation !== video;
  // A rare concept tells the most, unless no other course has it.
  const breadth = (node: number): number => {
    const degree = listLength({ offsets, values: tails }, node);
    return degree > 1 ? degree : tails.length;
  };
  return {
    concept: buildLists(courses, (course) =>
      valuesOf(course, isConcept)
        .sort((a, b) => breadth(a) - breadth(b))
        .slice(0, MOST_CONCEPTS),
    ),
    video: buildLists(courses, (course) => valuesOf(course, (relation) => relation === video)),
  };
}
