// What every stage learns from: a history, and the course that follows it or belongs with it.
import type { Catalogue } from '../../data/catalogue.js';
import { listCount, listLength, type Lists } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import type { HhcorConfig } from './config.js';

export interface Examples {
  /** Whose views go with each history. */
  learners: Uint32Array;
  /** The longest first, so that at any step the episodes still running are the leading ones. */
  histories: Lists;
  targets: Uint32Array;
}

/** A learner, and the place of the target in their history. */
type Draw = { learner: number; place: number };

/** A small data set gets smaller batches, so that an epoch still has this many steps. */
const LEAST_STEPS = 24;
const LEAST_BATCH = 16;
/** Courses further back than this from the target are left out of its example. */
const LONGEST_HISTORY = 512;

export class ExampleSource {
  /** How many different examples there are. */
  readonly size: number = 0;
  readonly batch: number;
  /** By the distance of the target from the end of its learner's history. */
  readonly #weights: number[] = [];
  readonly #totalWeight: number = 0;

  constructor(
    private readonly catalogue: Catalogue,
    config: HhcorConfig,
  ) {
    const focus = catalogue.ordered ? config.recentFocus : 0;
    for (let learner = 0; learner < listCount(catalogue.histories); learner++) {
      for (let distance = 0, count = this.#targetsOf(learner); distance < count; distance++, this.size++) {
        this.#totalWeight += this.#weights[distance] ??= (distance + 1) ** -focus;
      }
    }
    this.batch = Math.min(config.batch, Math.max(LEAST_BATCH, Math.ceil(this.size / LEAST_STEPS)));
  }

  /** How many batches `batches(most)` gives. */
  steps(most: number): number {
    return Math.ceil(Math.min(most, this.size) / this.batch);
  }

  /** Up to `most` examples, shuffled. */
  *batches(most: number, random: Random): Generator<Examples> {
    const draws = random.shuffle(this.#draw(Math.min(most, this.size), random));
    for (let first = 0; first < draws.length; first += this.batch) {
      yield this.#examplesOf(draws.slice(first, first + this.batch));
    }
  }

  #targetsOf(learner: number): number {
    const length = listLength(this.catalogue.histories, learner);
    return length < 2 ? 0 : length - Number(this.catalogue.ordered);
  }

  /** Systematic sampling: each example comes as often as its weight says, to within one. */
  #draw(count: number, random: Random): Draw[] {
    const { histories } = this.catalogue;
    const draws: Draw[] = [];
    let owed = random.uniform();
    for (const learner of random.permutation(listCount(histories))) {
      const last = listLength(histories, learner) - 1;
      for (let distance = 0, targets = this.#targetsOf(learner); distance < targets; distance++) {
        owed += (count * this.#weights[distance]) / this.#totalWeight;
        for (; owed >= 1 && draws.length < count; owed--) draws.push({ learner, place: last - distance });
      }
    }
    return draws;
  }

  /** The history is the courses before the target or, where order is unknown, all the others. */
  #examplesOf(draws: Draw[]): Examples {
    const { histories, ordered } = this.catalogue;
    const lengthOf = ({ learner, place }: Draw): number =>
      Math.min(ordered ? place : listLength(histories, learner) - 1, LONGEST_HISTORY);
    draws.sort((a, b) => lengthOf(b) - lengthOf(a));
    const offsets = new Uint32Array(draws.length + 1);
    draws.forEach((draw, i) => (offsets[i + 1] = offsets[i] + lengthOf(draw)));
    const values = new Uint32Array(offsets[draws.length]);
    const [learners, targets] = [new Uint32Array(draws.length), new Uint32Array(draws.length)];
    draws.forEach(({ learner, place }, i) => {
      const target = histories.offsets[learner] + place;
      let from = target - Math.min(place, offsets[i + 1] - offsets[i]);
      for (let to = offsets[i]; to < offsets[i + 1]; from++) {
        if (from !== target) values[to++] = histories.values[from];
      }
      learners[i] = learner;
      targets[i] = histories.values[target];
    });
    return { learners, histories: { offsets, values }, targets };
  }
}
