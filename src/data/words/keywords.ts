// Each course's most telling words, by TF-IDF.
import { listCount, listLength, type Lists } from '../../core/ragged.js';
import { NONE, range, share } from '../../core/tensors.js';
import { Growing } from '../reader/growing.js';
import { textAt } from '../texts.js';
import { IN_NAME, type Words } from './bags.js';

/** Course -> keywords, ascending. Only words that two courses share can be keywords. */
export type Keywords = Lists & {
  /** The dot product of two courses' weights is the cosine of their texts, as far as their keywords go. */
  weights: Float32Array;
  /** Each keyword's number among all words, ascending. */
  words: Uint32Array;
};

const MOST_KEYWORDS = 64;
/** A word in the name counts as this many in the description. */
const NAME_COUNT = 4;
/** A phrase is rare, and its two words are counted already. */
const PHRASE_WEIGHT = 0.4;

export function termFrequency(count: number): number {
  return 1 + Math.log((count % IN_NAME) + (count >= IN_NAME ? NAME_COUNT : 0));
}

/** `coursesOf` holds the courses of each word. */
export function inverseFrequency(coursesOf: Lists, word: number, courses: number): number {
  return Math.log((courses + 1) / listLength(coursesOf, word));
}

export function chooseKeywords({ words: ids, wordBags: bags }: Words, coursesOf: Lists): Keywords {
  const courses = listCount(bags);
  const rarities = new Float32Array(listCount(coursesOf)).map(
    (_, word) =>
      inverseFrequency(coursesOf, word, courses) * (textAt(ids, word).includes(' ') ? PHRASE_WEIGHT : 1),
  );
  const offsets = new Uint32Array(courses + 1);
  const [values, weights] = [new Growing(Uint32Array), new Growing(Float32Array)];
  for (let course = 0; course < courses; course++) {
    const shared: [word: number, weight: number][] = [];
    let squares = 0;
    for (let at = bags.offsets[course]; at < bags.offsets[course + 1]; at++) {
      const word = bags.values[at];
      if (listLength(coursesOf, word) < 2) continue;
      const weight = termFrequency(bags.counts[at]) * rarities[word];
      squares += weight * weight;
      shared.push([word, weight]);
    }
    const best = shared.sort((a, b) => b[1] - a[1]).slice(0, MOST_KEYWORDS);
    for (const [word, weight] of best.sort((a, b) => a[0] - b[0])) {
      values.push(word);
      weights.push(weight / Math.sqrt(squares));
    }
    offsets[course + 1] = values.length;
  }

  const numbers = new Uint32Array(listCount(coursesOf)).fill(NONE);
  for (const word of values.items) numbers[word] = 0;
  const words = range(numbers.length).filter((word) => numbers[word] !== NONE);
  words.forEach((word, keyword) => (numbers[word] = keyword));
  return share({ offsets, values: values.items.map((word) => numbers[word]), weights: weights.items, words });
}
