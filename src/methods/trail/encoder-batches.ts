// Packs the encoder's examples for a sampled softmax.
import type { Catalogue } from '../../data/catalogue.js';
import { listCount, listLength, type Lists } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import { BagWriter } from './bag-writer.js';
import type { Example } from './encoder-examples.js';

/** Its lists hold places in `courses`, not courses. It lasts until the next batch. */
export interface Batch {
  /** The columns of the softmax come first. */
  courses: number[];
  /** What to take from each column's logits. */
  logProbabilities: Float32Array;
  histories: Lists & { ties: ArrayLike<number> };
  targets: Lists;
  /** The columns that are in each history. */
  taken: Lists;
}

const TARGETS_PER_BATCH = 768;
const SAMPLED = 256;
/** The encoder learns what a course gains over its enrolments to this power, so an untaken one needs no bias. */
const POPULARITY = 0.75;

export class Batcher {
  readonly #catalogue: Catalogue;
  readonly #placeOf: Uint32Array;
  readonly #writers = [new BagWriter(), new BagWriter(), new BagWriter()];
  #courses: number[] = [];

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
    this.#placeOf = new Uint32Array(listCount(catalogue.learnersOf));
  }

  *batches(examples: Iterable<Example>, random: Random): Generator<Batch> {
    const waiting: Example[] = [];
    let targets = 0;
    for (const example of examples) {
      waiting.push(example);
      targets += example.targets.length;
      if (targets < TARGETS_PER_BATCH) continue;
      yield this.#pack(waiting.splice(0), random);
      targets = 0;
    }
    if (waiting.length > 0) yield this.#pack(waiting, random);
  }

  #place(course: number): number {
    const place = this.#placeOf[course];
    if (place < this.#courses.length && this.#courses[place] === course) return place;
    return (this.#placeOf[course] = this.#courses.push(course) - 1);
  }

  #pack(examples: Example[], random: Random): Batch {
    const [histories, targets, taken] = this.#writers.map((writer) => writer.clear());
    this.#courses = [];
    for (const example of examples) {
      for (let i = 0; i < example.targets.length; i++) targets.add(this.#place(example.targets[i]));
      targets.endBag();
    }
    const logProbabilities = this.#addRivals(targets.weights.length, random);
    for (const { history } of examples) {
      for (let i = 0; i < history.courses.length; i++) {
        const place = this.#place(history.courses[i]);
        histories.add(place, history.ties?.[i] ?? 0);
        if (place < logProbabilities.length) taken.add(place);
      }
      histories.endBag();
      taken.endBag();
    }
    return {
      courses: this.#courses,
      logProbabilities,
      histories: { ...histories.bags, ties: histories.weights },
      targets: targets.bags,
      taken: taken.bags,
    };
  }

  /** The columns are the batch's targets and a uniform sample, or all of a small catalogue. */
  #addRivals(targets: number, random: Random): Float32Array {
    const { learnersOf } = this.#catalogue;
    const count = listCount(learnersOf);
    const whole = count <= SAMPLED + TARGETS_PER_BATCH;
    for (let i = 0; i < (whole ? count : SAMPLED); i++) {
      const course = whole ? i : random.below(count);
      if (listLength(learnersOf, course) > 0) this.#place(course);
    }
    const logProbabilities = new Float32Array(this.#courses.length);
    this.#courses.forEach((course, column) => {
      const enrolments = listLength(learnersOf, course);
      const expectedDraws = (targets * enrolments) / learnersOf.values.length + SAMPLED / count;
      const chance = whole ? 1 : -Math.expm1(-expectedDraws);
      logProbabilities[column] = Math.log(chance) - POPULARITY * Math.log(enrolments + 1);
    });
    return logProbabilities;
  }
}
