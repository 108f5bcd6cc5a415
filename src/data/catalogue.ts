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
import { recentPopularity, type RecentPopularity } from './popularity.js';
import { indexTopics, type TopicIndex } from './words/topics.js';
import { chooseKeywords, type Keywords } from './words/keywords.js';
import { findRuns, type Runs } from './runs.js';

/** A data set indexed for search, as native/cpu/serving/catalogue.h describes it. Every model holds one. */
export interface Catalogue extends CourseColumns, EnrolmentFields, Partial<Runs> {
  views: Lists;
  keywords: Keywords;
  topics: TopicIndex;
  recent?: RecentPopularity;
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

type Counted = EnrolmentFields & Pick<Catalogue, 'views' | 'learnersOf' | 'popular' | 'recent'>;

function countEnrolments(data: Dataset): Counted {
  const { enrolments, histories, failed, ordered, views } = data;
  const learnersOf = share(transpose({ lists: histories, bound: courseCount(data) }));
  const popular = share(range(courseCount(data)));
  popular.sort((a, b) => listLength(learnersOf, b) - listLength(learnersOf, a) || a - b);
  const recent = recentPopularity(enrolments, data.retired);
  return { enrolments, histories, failed, ordered, views, learnersOf, popular, recent };
}

export function catalogueOf(data: Dataset, minLearners = DEFAULT_MIN_LEARNERS): Catalogue {
  const { retired, listed, numbers, wordBags } = data;
  const counted = countEnrolments(data);
  const facts = share(buildCsr({ nodes: nodeCount(data), ...bothWays(data.facts) }));
  const prerequisite = findRelation(data, 'prerequisite');
  return {
    ...counted,
    facts,
    retired,
    listed,
    numbers,
    prerequisite: prerequisite < 0 ? undefined : 2 * prerequisite,
    minLearners,
    wordBags,
    keywords: chooseKeywords(data),
    topics: indexTopics(data, { wordBags, facts, retired }, counted.recent?.order ?? counted.popular),
    ...findRuns(data),
  };
}

/** For training on part of the enrolments: the same courses, with those of `part`. */
export function recount(catalogue: Catalogue, part: Dataset): Catalogue {
  return { ...catalogue, ...countEnrolments(part), minLearners: DEFAULT_MIN_LEARNERS };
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
