// Each course's bag of words, from its name and its description.
import { listAt, type Lists } from '../../core/ragged.js';
import { NONE, sharedArray } from '../../core/tensors.js';
import { Growing } from '../reader/growing.js';
import { groupRows, renumber } from '../reader/group.js';
import { Numbering } from '../reader/numbering.js';
import { hash, textAt, textCount, type Ids } from '../texts.js';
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

export class WordBagBuilder {
  readonly #splitter = new TermSplitter();
  readonly #ids = new Numbering();
  readonly #courses = new Growing(Uint32Array);
  readonly #words = new Growing(Uint32Array);
  readonly #counts = new Growing(Uint8Array);

  /** Once for each course. */
  addText(course: number, name: string, description = ''): void {
    const counts = new Map<string, number>();
    if (description) {
      for (const term of this.#splitter.terms(description)) {
        counts.set(term, Math.min((counts.get(term) ?? 0) + 1, IN_NAME - 1));
      }
    }
    for (const term of this.#splitter.terms(name)) counts.set(term, (counts.get(term) ?? 0) | IN_NAME);
    const kept = counts.size > MOST_WORDS ? [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_WORDS) : counts;
    for (const [term, count] of kept) this.addWord(course, term, count);
  }

  addWord(course: number, word: string, count: number): void {
    this.#courses.push(course);
    this.#words.push(this.#ids.add(word));
    this.#counts.push(count);
  }

  /**
   * Leaves out the words that are learners' ids, and adds their hashes to `hidden`: those stay out after the
   * learner has left. `places` gives each course's final number.
   */
  finish(places: Uint32Array, learners: Ids, hidden: Set<number>): Words {
    const isHidden = this.#findHidden(learners, hidden);
    const { ids, places: numbers } = this.#ids.sort((word) => !isHidden[word]);
    const words = renumber(this.#words.items, numbers);
    const courses = this.#courses.items.map((course, row) => (words[row] === NONE ? NONE : places[course]));
    const rows = groupRows(courses, places.length);
    const [offsets, values] = [rows.offsets, rows.values].map(({ length }) => sharedArray(Uint32Array, length));
    const counts = sharedArray(Uint8Array, values.length);
    offsets.set(rows.offsets);
    for (let course = 0; course < places.length; course++) listAt(rows, course).sort((a, b) => words[a] - words[b]);
    const found = this.#counts.items;
    rows.values.forEach((row, i) => ([values[i], counts[i]] = [words[row], found[row]]));
    return { words: ids, wordBags: { offsets, values, counts } };
  }

  #findHidden(learners: Ids, hidden: Set<number>): boolean[] {
    const { ids } = this.#ids;
    const uses = new Uint32Array(ids.length);
    for (const word of this.#words.items) uses[word]++;
    for (let learner = 0; ids.length > 0 && learner < textCount(learners); learner++) {
      const id = textAt(learners, learner).toLowerCase().replace(/[\s-]+/g, ' ');
      const word = this.#ids.find(id);
      if (word === NONE) continue;
      // A part of an id such as "anna-berg" goes too, unless it is also used without the rest.
      for (const part of [id, ...id.split(' ')]) if (uses[this.#ids.find(part)] <= uses[word]) hidden.add(hash(part));
    }
    const holdsHidden = (term: string): boolean => [term, ...term.split(' ')].some((part) => hidden.has(hash(part)));
    return hidden.size > 0 ? ids.map(holdsHidden) : [];
  }
}
