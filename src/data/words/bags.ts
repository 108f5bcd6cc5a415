// Each course's bag of words, from its name and its description.
import { listAt, type Lists } from '../../core/ragged.js';
import { NONE, sharedArray } from '../../core/tensors.js';
import { Growing } from '../reader/growing.js';
import { groupRows, renumber } from '../reader/group.js';
import { Numbering } from '../reader/numbering.js';
import { hashOfId } from '../reader/courses/learner-ids.js';
import { textAt, type Ids } from '../texts.js';
import { TermSplitter } from './terms.js';

/** Course -> words, ascending. A count is of the description, plus IN_NAME if the name has the word too. */
export type WordBags = Lists & { counts: Uint8Array };
export const IN_NAME = 128;

export interface Words {
  words: Ids;
  wordBags: WordBags;
}

/** For one course: its name's and its most repeated, and then the earliest. */
const MOST_WORDS = 96;

/** Counts by word. */
export type Bag = Map<string, number>;

export function descriptionBag({ words, wordBags: { offsets, values, counts } }: Words, course: number): Bag {
  const bag: Bag = new Map();
  for (let at = offsets[course]; at < offsets[course + 1]; at++) {
    if (counts[at] !== IN_NAME) bag.set(textAt(words, values[at]), counts[at] % IN_NAME);
  }
  return bag;
}

export class WordBagBuilder {
  readonly #splitter = new TermSplitter();
  readonly #ids = new Numbering();
  readonly #courses = new Growing(Uint32Array);
  readonly #words = new Growing(Uint32Array);
  readonly #counts = new Growing(Uint8Array);

  /** Once for each course. Its description may be the bag that a model has of it. */
  add(course: number, name: string, description: string | Bag = ''): void {
    const bag: Bag = typeof description === 'string' ? new Map() : description;
    if (typeof description === 'string' && description) {
      for (const term of this.#splitter.terms(description))
        bag.set(term, Math.min((bag.get(term) ?? 0) + 1, IN_NAME - 1));
    }
    for (const term of this.#splitter.terms(name)) bag.set(term, (bag.get(term) ?? 0) | IN_NAME);
    const kept = bag.size > MOST_WORDS ? [...bag].sort((a, b) => b[1] - a[1]).slice(0, MOST_WORDS) : bag;
    for (const [term, count] of kept) {
      this.#courses.push(course);
      this.#words.push(this.#ids.add(term));
      this.#counts.push(count);
    }
  }

  /**
   * Leaves out the words that are learners' ids, and adds their hashes to `hidden`: those stay out after the
   * learner has left. `places` gives each course's final number.
   */
  finish(places: Uint32Array, count: number, learners: readonly string[], hidden: Set<number>): Words {
    const isHidden = this.#findHidden(learners, hidden);
    const { ids, places: numbers } = this.#ids.sort((word) => !isHidden[word]);
    const words = renumber(this.#words.items, numbers);
    const courses = this.#courses.items.map((course, row) => (words[row] === NONE ? NONE : places[course]));
    const rows = groupRows(courses, count);
    const [offsets, values] = [rows.offsets, rows.values].map(({ length }) =>
      sharedArray(Uint32Array, length),
    );
    const counts = sharedArray(Uint8Array, values.length);
    offsets.set(rows.offsets);
    for (let course = 0; course < count; course++) listAt(rows, course).sort((a, b) => words[a] - words[b]);
    const found = this.#counts.items;
    rows.values.forEach((row, i) => ([values[i], counts[i]] = [words[row], found[row]]));
    return { words: ids, wordBags: { offsets, values, counts } };
  }

  #findHidden(learners: readonly string[], hidden: Set<number>): boolean[] {
    const { ids } = this.#ids;
    const uses = new Uint32Array(ids.length);
    for (const word of this.#words.items) uses[word]++;
    const usesInIds = new Map<string, number>();
    for (const learner of ids.length > 0 ? learners : []) {
      // Without the realm of `CORP\aberg` or `auth0|5f7c`.
      const id = learner
        .toLowerCase()
        .replace(/^.*[|\\]/, '')
        .replace(/[\s-]+/g, ' ');
      // A term has two words at most.
      const word = this.#ids.find(id.slice(id.lastIndexOf(' ', id.lastIndexOf(' ') - 1) + 1));
      if (word === NONE) continue;
      for (const part of new Set([ids[word], ...id.split(' ')]))
        usesInIds.set(part, (usesInIds.get(part) ?? 0) + uses[word]);
    }
    // A part of an id such as "anna-berg" goes too, unless it is also used outside ids.
    for (const [part, count] of usesInIds)
      if (uses[this.#ids.find(part)] <= count) hidden.add(hashOfId(part));
    const holdsHidden = (term: string): boolean =>
      [term, ...term.split(' ')].some((part) => hidden.has(hashOfId(part)));
    return hidden.size > 0 ? ids.map(holdsHidden) : [];
  }
}
