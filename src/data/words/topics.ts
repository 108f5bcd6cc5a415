// What `interests` searches. A topic is an attribute value or a word, under its node's number in a path.
import { buildLists, listAt, listLength, type Lists } from '../../core/ragged.js';
import { sharedArray } from '../../core/tensors.js';
import type { Csr } from '../../engine/csr.js';
import { isFlag, nodeCount, type Vocabulary } from '../dataset.js';
import { Numbering } from '../reader/numbering.js';
import { allTexts, textAt, textCount, type Ids } from '../texts.js';
import { IN_NAME, type WordBags } from './bags.js';
import { foldText, TermSplitter } from './terms.js';

export type TopicIndex = {
  terms: Ids;
  /** Term -> topics: the word itself and the values that it spells, and then values that hold it. */
  topics: Lists;
  /** For each term, how many of its topics are of the first sort. */
  exact: Uint8Array;
  /** Topic -> its courses on offer: those that have it in their name, then the rest, the most popular first. */
  courses: Lists;
};

interface Indexed {
  wordBags: WordBags;
  facts: Csr;
  retired: Uint8Array;
}

/** Of one term. Those with the most courses are kept. */
const MOST_TOPICS = 64;

function coursesByTopic(
  vocabulary: Vocabulary,
  { wordBags, facts, retired }: Indexed,
  popular: Uint32Array,
): Lists {
  const firstWord = nodeCount(vocabulary);
  const eachPair = (visit: (topic: number, course: number) => void): void => {
    for (const inName of [true, false]) {
      for (const course of popular) {
        if (retired[course]) continue;
        for (let at = wordBags.offsets[course]; at < wordBags.offsets[course + 1]; at++) {
          if (wordBags.counts[at] >= IN_NAME === inName) visit(firstWord + wordBags.values[at], course);
        }
        for (let at = facts.offsets[course]; inName && at < facts.offsets[course + 1]; at++) {
          if (facts.tails[at] >= retired.length) visit(facts.tails[at], course);
        }
      }
    }
  };
  const offsets = sharedArray(Uint32Array, firstWord + textCount(vocabulary.words) + 1);
  eachPair((topic) => offsets[topic + 1]++);
  for (let topic = 1; topic < offsets.length; topic++) offsets[topic] += offsets[topic - 1];
  const [values, next] = [sharedArray(Uint32Array, offsets[offsets.length - 1]), offsets.slice()];
  eachPair((topic, course) => (values[next[topic]++] = course));
  return { offsets, values };
}

/** `popular` holds every course, in the order in which to offer them. */
export function indexTopics(vocabulary: Vocabulary, catalogue: Indexed, popular: Uint32Array): TopicIndex {
  const courses = coursesByTopic(vocabulary, catalogue, popular);
  const terms = new Numbering();
  const [exact, partial]: number[][][] = [[], []];
  const add = (lists: number[][], term: string, topic: number): void =>
    void (lists[terms.add(term)] ??= []).push(topic);

  allTexts(vocabulary.words).forEach((word, number) => {
    const topic = nodeCount(vocabulary) + number;
    if (listLength(courses, topic) > 0) add(exact, word, topic);
  });
  const splitter = new TermSplitter();
  for (const type of vocabulary.types.slice(1)) {
    if (type.name === 'video' || isFlag(type)) continue;
    allTexts(type.ids).forEach((value, number) => {
      const topic = type.first + number;
      if (listLength(courses, topic) === 0 || !/\p{L}/u.test(value)) return;
      const whole = foldText(value).slice(0, 200);
      add(exact, whole, topic);
      for (const term of new Set(splitter.terms(value))) if (term !== whole) add(partial, term, topic);
    });
  }

  const { ids } = terms.sort(() => true);
  const counts = sharedArray(Uint8Array, textCount(ids));
  const topics = buildLists(counts.length, (term) => {
    const number = terms.find(textAt(ids, term));
    const [first, rest] = [exact[number] ?? [], partial[number] ?? []];
    counts[term] = Math.min(first.length, MOST_TOPICS);
    return [...first, ...rest.sort((a, b) => listLength(courses, b) - listLength(courses, a))].slice(
      0,
      MOST_TOPICS,
    );
  });
  return { terms: ids, topics, exact: counts, courses };
}

/** How many courses a term leads to, counting one again for each of its topics. */
export function reachOf({ topics, courses }: TopicIndex, term: number): number {
  return listAt(topics, term).reduce((sum, topic) => sum + listLength(courses, topic), 0);
}
