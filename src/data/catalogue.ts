import { operation } from '../engine/addon.js';
import { buildCsr, edgesOf, type Csr, type Edges } from '../engine/csr.js';
import { listLength, type Lists } from '../core/ragged.js';
import { range, share } from '../core/tensors.js';
import {
  courseCount,
  findRelation,
  nodeCount,
  type CourseColumns,
  type Dataset,
  type EnrolmentFields,
  type Vocabulary,
} from './dataset.js';
import type { Words } from './words/bags.js';
import { textCount } from './texts.js';
import { chooseKeywords, type Keywords } from './words/keywords.js';
import { findRuns, type Runs } from './runs.js';

/** A data set indexed for search, as native/cpu/serving/catalogue.h describes it. Every model holds one. */
export interface Catalogue extends CourseColumns, EnrolmentFields, Partial<Runs> {
  views: Lists;
  /** Word -> the courses that have it. */
  wordCourses: Lists;
  keywords: Keywords;
  learnersOf: Lists;
  facts: Csr;
  popular: Uint32Array;
  prerequisite?: number;
  minLearners: number;
}

const DEFAULT_MIN_LEARNERS = 3;

/** For each value below `bound`, the lists that hold it, in ascending order. */
const transpose = operation<{ lists: Lists; bound: number }, Lists>('transposeLists');

/** Each edge of relation r as one of relation 2r, and its reverse as one of 2r + 1. */
function bothWays({ heads, relations, tails }: Edges): Edges {
  const count = heads.length;
  const [from, by, to] = [0, 1, 2].map(() => new Uint32Array(2 * count));
  for (let i = 0; i < count; i++) {
    from[i] = to[count + i] = heads[i];
    to[i] = from[count + i] = tails[i];
    by[i] = 2 * relations[i];
    by[count + i] = 2 * relations[i] + 1;
  }
  return { heads: from, relations: by, tails: to };
}

export function indexWords({ words, wordBags }: Words): Pick<Catalogue, 'wordCourses' | 'keywords'> {
  const wordCourses = share(transpose({ lists: wordBags, bound: textCount(words) }));
  return { wordCourses, keywords: chooseKeywords({ words, wordBags }, wordCourses) };
}

export function catalogueOf(data: Dataset, minLearners = DEFAULT_MIN_LEARNERS): Catalogue {
  const learnersOf = share(transpose({ lists: data.histories, bound: courseCount(data) }));
  const popular = share(range(courseCount(data)));
  popular.sort((a, b) => listLength(learnersOf, b) - listLength(learnersOf, a) || a - b);
  const prerequisite = findRelation(data, 'prerequisite');
  return {
    enrolments: data.enrolments,
    histories: data.histories,
    failed: data.failed,
    views: data.views,
    learnersOf,
    facts: share(buildCsr({ nodes: nodeCount(data), ...bothWays(data.facts) })),
    popular,
    retired: data.retired,
    listed: data.listed,
    numbers: data.numbers,
    ordered: data.ordered,
    prerequisite: prerequisite < 0 ? undefined : 2 * prerequisite,
    minLearners,
    wordBags: data.wordBags,
    ...indexWords(data),
    ...findRuns(data),
  };
}

/** The data that a catalogue was made of, with the facts in no set order. */
export function datasetOf(vocabulary: Vocabulary, catalogue: Catalogue, rules: Dataset['rules']): Dataset {
  const { heads, relations, tails } = edgesOf(catalogue.facts);
  const isForward = (_: number, fact: number): boolean => relations[fact] % 2 === 0;
  const facts = {
    heads: heads.filter(isForward),
    relations: relations.filter(isForward).map((relation) => relation / 2),
    tails: tails.filter(isForward),
  };
  return { ...vocabulary, ...catalogue, facts, rules };
}
