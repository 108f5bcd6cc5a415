// What every stage learns from: a history, and the course that follows it or belongs with it.
import type { Catalogue } from '../../data/catalogue.js';
import { contextOf, historyAt, packHistories, sliceHistory } from '../../data/history.js';
import { listCount, type Lists } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import type { HhcorConfig } from './config.js';

export interface Examples {
  /** Whose views go with each history. */
  learners: Uint32Array;
  /** The longest first, so that at any step the episodes still running are the leading ones. */
  histories: Lists & { ties?: Uint8Array };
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
  readonly size: number;
  readonly batch: number;
  /** By the number of courses that the learner took after the target. */
  readonly #weights: number[] = [];
  readonly #totalWeight: number;

  constructor(
    private readonly catalogue: Catalogue,
    config: HhcorConfig,
  ) {
    const focus = catalogue.ordered ? config.recentFocus : 0;
    let [size, totalWeight] = [0, 0];
    for (let learner = 0; learner < listCount(catalogue.histories); learner++) {
      this.#eachTarget(learner, (_, later) => {
        totalWeight += this.#weights[later] ??= (later + 1) ** -focus;
        size++;
      });
    }
    [this.size, this.#totalWeight] = [size, totalWeight];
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

  /** Visits the places that can be predicted, the latest first. */
  #eachTarget(learner: number, visit: (place: number, later: number) => void): void {
    const { offsets, ties } = this.catalogue.histories;
    const [first, end] = [offsets[learner], offsets[learner + 1]];
    if (end - first < 2) return;
    const startsAlone = this.catalogue.ordered && !ties[first + 1];
    for (let row = end - 1, later = 0; row >= first + Number(startsAlone); row--) {
      visit(row - first, later);
      if (!ties[row]) later = end - row;
    }
  }

  /** Systematic sampling: each example comes as often as its weight says, to within one. */
  #draw(count: number, random: Random): Draw[] {
    const { histories } = this.catalogue;
    const draws: Draw[] = [];
    let owed = random.uniform();
    for (const learner of random.permutation(listCount(histories))) {
      this.#eachTarget(learner, (place, later) => {
        owed += (count * this.#weights[later]) / this.#totalWeight;
        for (; owed >= 1 && draws.length < count; owed--) draws.push({ learner, place });
      });
    }
    return draws;
  }

  #examplesOf(draws: Draw[]): Examples {
    const { histories, ordered } = this.catalogue;
    const examples = draws.map(({ learner, place }) => {
      const whole = historyAt(histories, learner);
      const context = contextOf(whole, place, ordered);
      const start = Math.max(0, Math.min(place, context.courses.length) - LONGEST_HISTORY);
      return {
        learner,
        target: whole.courses[place],
        history: sliceHistory(context, start, start + LONGEST_HISTORY),
      };
    });
    examples.sort((a, b) => b.history.courses.length - a.history.courses.length);
    return {
      learners: Uint32Array.from(examples, ({ learner }) => learner),
      histories: packHistories(examples.map(({ history }) => history)),
      targets: Uint32Array.from(examples, ({ target }) => target),
    };
  }
}
