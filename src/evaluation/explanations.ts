// How good the reasons of recommendations are, on a sample of learners.
import type { Catalogue } from '../data/catalogue.js';
import { courseCount, nodeCount, type Dataset } from '../data/dataset.js';
import { listAt, listLength } from '../core/ragged.js';
import { Random } from '../core/random.js';
import { NONE } from '../core/tensors.js';
import type { Input } from '../methods/method.js';
import { FIRST_RELATION, type FlatLists, type Recommends } from '../methods/recommender.js';
import { pathRelations } from '../model/labels.js';
import { mean } from './intervals.js';
import { holderCount, weakReasons, type Path } from './weak-reasons.js';

/** Means, each from 0 to 1; one that has no case to rest on is left out. docs/evaluation.md defines them. */
export const EXPLANATION_MEASURES = [
  'withPath',
  'weak',
  'faithfulness',
  'attributePrecision',
  'attributeRecall',
  'attributeF1',
  'typeDiversity',
  'linkRecency',
  'sharedNodePopularity',
] as const;
export type ExplanationMeasure = (typeof EXPLANATION_MEASURES)[number];

export type ExplanationQuality = Partial<Record<ExplanationMeasure, number>> & {
  /** The share of results whose first path runs through each sequence of relations. */
  pathTypes: Record<string, number>;
};

/** It has the fields of its first path, which are empty if there is none. */
interface Result extends Path {
  course: number;
  paths: Path[];
}

const LIST_LENGTH = 10;
/** Removal costs a query for each course of a history, so longer ones would cost more than all the rest. */
const MAX_REMOVALS = 200;

function resultsOf(
  { offsets, courses, reasonOffsets, pathOffsets, steps }: FlatLists,
  query: number,
): Result[] {
  const results: Result[] = [];
  for (let i = offsets[query]; i < offsets[query + 1]; i++) {
    const paths = Array.from({ length: reasonOffsets[i + 1] - reasonOffsets[i] }, (_, rank) => {
      const [first, end] = pathOffsets.subarray(reasonOffsets[i] + rank);
      const field = (offset: number): number[] =>
        Array.from({ length: end - first }, (_, step) => steps[3 * (first + step) + offset]);
      return { nodes: field(0), relations: field(1).slice(1), counts: field(2).slice(1) };
    });
    results.push({ course: courses[i], paths, ...(paths[0] ?? { nodes: [], relations: [], counts: [] }) });
  }
  return results;
}

function neighbours({ facts }: Catalogue, node: number): Uint32Array {
  return facts.tails.subarray(facts.offsets[node], facts.offsets[node + 1]);
}

/** There and back along one relation is named once: "teacher", not "teacher > teacher". */
function pathType(data: Dataset, { relations }: Result): string {
  const known = pathRelations(data);
  const names = relations.map((relation) => known[(relation - FIRST_RELATION) | 0].name);
  return names.filter((name, i) => name !== names[i - 1]).join(' > ');
}

/** The place in the history of the course that a path starts at, or that has the video it starts at. */
function linkOf(catalogue: Catalogue, history: Uint32Array, { nodes }: Result): number {
  if (nodes.length === 0) return -1;
  const place = history.indexOf(nodes[0]);
  return place >= 0 ? place : history.findIndex((course) => neighbours(catalogue, nodes[0]).includes(course));
}

/** For each course, the place in the history whose removal lowers its score most; none if several tie. */
function costliestRemovals(
  recommender: Recommends,
  history: Uint32Array,
  only: Uint32Array,
): Map<number, number> {
  const { offsets, courses, scores } = recommender.recommend(
    Array.from(history, (removed) => ({
      history: history.filter((c) => c !== removed),
      only,
      k: only.length,
    })),
  );
  const lowest = new Map<number, number>();
  const places = new Map<number, number>();
  history.forEach((_, place) => {
    for (let i = offsets[place]; i < offsets[place + 1]; i++) {
      const before = lowest.get(courses[i]) ?? Infinity;
      if (scores[i] <= before) places.set(courses[i], scores[i] < before ? place : NONE);
      lowest.set(courses[i], Math.min(before, scores[i]));
    }
  });
  return places;
}

/** The chance that two different items differ in kind. */
function simpsonDiversity(kinds: string[]): number {
  const unlike = kinds.reduce((sum, kind) => sum + kinds.filter((other) => other !== kind).length, 0);
  return unlike / (kinds.length * (kinds.length - 1));
}

class Tally {
  readonly #cases = new Map<ExplanationMeasure, number[]>(EXPLANATION_MEASURES.map((name) => [name, []]));
  readonly #types = new Map<string, number>();
  #results = 0;

  constructor(readonly input: Input) {}

  addList(recommender: Recommends, history: Uint32Array, results: Result[]): void {
    const { data, catalogue } = this.input;
    const explained = results.filter(({ nodes }) => nodes.length > 0);
    this.#results += results.length;
    for (const { nodes } of results) this.#add('withPath', Number(nodes.length > 0));
    for (const result of explained) {
      this.#addPath(history, result);
      for (const weak of weakReasons(catalogue, result.paths)) this.#add('weak', Number(weak));
    }

    const types = explained.map((result) => pathType(data, result));
    for (const type of types) this.#types.set(type, (this.#types.get(type) ?? 0) + 1);
    if (types.length > 1) this.#add('typeDiversity', simpsonDiversity(types));

    if (history.length < 2 || history.length > MAX_REMOVALS || results.length === 0) return;
    const listed = Uint32Array.from(results, ({ course }) => course);
    const costliest = costliestRemovals(recommender, history, listed);
    for (const result of results) {
      this.#add('faithfulness', Number(linkOf(catalogue, history, result) === costliest.get(result.course)));
    }
  }

  quality(): ExplanationQuality {
    const means: Partial<Record<ExplanationMeasure, number>> = {};
    for (const [name, values] of this.#cases) if (values.length > 0) means[name] = mean(values);
    const { attributePrecision: precision, attributeRecall: recall = 0 } = means;
    if (precision !== undefined)
      means.attributeF1 = precision && (2 * precision * recall) / (precision + recall);
    const shares = [...this.#types].map(([type, count]) => [type, count / this.#results]);
    return { ...means, pathTypes: Object.fromEntries(shares) };
  }

  #add(measure: ExplanationMeasure, value: number): void {
    this.#cases.get(measure)?.push(value);
  }

  #addPath(history: Uint32Array, result: Result): void {
    const { data, catalogue } = this.input;
    const isAttribute = (node: number): boolean => node >= courseCount(data) && node < nodeCount(data);

    // StAR's Eq. 20
    const named = new Set(result.nodes.filter(isAttribute));
    const held = new Set(neighbours(catalogue, result.course).filter(isAttribute));
    const common = [...named].filter((node) => held.has(node)).length;
    this.#add('attributePrecision', common && common / named.size);
    this.#add('attributeRecall', common && common / held.size);

    if (data.ordered && history.length > 1) {
      this.#add('linkRecency', linkOf(catalogue, history, result) / (history.length - 1));
    }
    const shared = result.nodes[result.nodes.length - 2];
    if (isAttribute(shared))
      this.#add('sharedNodePopularity', holderCount(catalogue, shared) / courseCount(data));
  }
}

/** Judges the top ten of up to `size` of `learners`, drawn from those who have a history. */
export function explanationQuality(
  recommender: Recommends,
  input: Input,
  learners: Uint32Array,
  { size, seed }: { size: number; seed: number },
): ExplanationQuality {
  const { histories } = input.data;
  const known = learners.filter((learner) => learner !== NONE && listLength(histories, learner) > 0);
  const sample = new Random(seed, 'explanations').shuffle(known).subarray(0, size);
  const lists = recommender.recommend(
    Array.from(sample, (learner) => ({ learner, k: LIST_LENGTH, reasons: 3 })),
  );
  const tally = new Tally(input);
  sample.forEach((learner, i) => tally.addList(recommender, listAt(histories, learner), resultsOf(lists, i)));
  return tally.quality();
}
