// The protocols: which enrolments a method may learn from, and which it must find.
import type { Dataset } from '../data/dataset.js';
import { packIds, textAt } from '../data/texts.js';
import { InputError } from '../core/errors.js';
import { buildLists, listAt, listCount, listLength } from '../core/ragged.js';
import { Random } from '../core/random.js';
import { NONE, share } from '../core/tensors.js';
import { cutHistories, type Holdout } from '../methods/holdout.js';

export const PROTOCOLS = ['random', 'last', 'date'] as const;
export const PARTS = ['test', 'validation'] as const;
export type Protocol = (typeof PROTOCOLS)[number];
export type Part = (typeof PARTS)[number];

export interface SplitOptions {
  protocol: Protocol;
  /** The validation part is scored with the test part out of sight altogether. */
  part: Part;
  seed: number;
  /** For `date`: where the test part starts, in milliseconds since 1970. */
  date?: number;
}

/** Of each history, shuffled, 80% train without their order; the rest is halved, the odd one to the test. */
function splitAtRandom(data: Dataset, part: Part, seed: number): Holdout {
  const random = new Random(seed, 'split');
  return cutHistories(data, false, (history) => {
    const shuffled = random.shuffle(history.slice().sort());
    const kept = Math.floor((4 * history.length) / 5);
    const middle = kept + Math.floor((history.length - kept) / 2);
    const targets = part === 'test' ? shuffled.subarray(middle) : shuffled.subarray(kept, middle);
    return { kept: shuffled.subarray(0, kept).sort(), targets };
  });
}

function splitAtLast(data: Dataset, part: Part): Holdout {
  if (!data.ordered) {
    throw new InputError(
      'The protocol "last" needs a time or position column in the enrolments. Add one, or use "random".',
    );
  }
  return cutHistories(data, true, (history) => {
    const known = part === 'test' ? history : history.subarray(0, -1);
    return { kept: known.subarray(0, -1), targets: known.subarray(-1) };
  });
}

/** Those with an empty history leave the training data, and are asked as newcomers. */
function withoutNewcomers({ train, learners, targets }: Holdout): Holdout {
  const numbers = new Uint32Array(listCount(train.histories)).fill(NONE);
  const known = [...numbers.keys()].filter((learner) => listLength(train.histories, learner) > 0);
  known.forEach((learner, number) => (numbers[learner] = number));
  return {
    train: {
      ...train,
      learners: packIds(known.map((learner) => textAt(train.learners, learner))),
      histories: buildLists(known.length, (i) => listAt(train.histories, known[i])),
      views: buildLists(known.length, (i) => listAt(train.views, known[i])),
    },
    learners: learners.map((learner) => numbers[learner]),
    targets,
  };
}

/** Enrolments from `date` on are tested. The validation part is the latest tenth of those before it. */
function splitAtDate(data: Dataset, part: Part, date?: number): Holdout {
  const { times, histories } = data;
  if (!times) {
    throw new InputError(
      'The protocol "date" needs a time column in the enrolments. Add one, or use "random" or "last".',
    );
  }
  if (date === undefined) throw new InputError('The protocol "date" needs a date, such as 2024-09-01.');
  const past = times.filter((time) => time < date).sort();
  const [from, until] = part === 'test' ? [date, Infinity] : [past[Math.floor(0.9 * past.length)], date];
  const holdout = cutHistories(data, true, (history, learner) => {
    const first = histories.offsets[learner];
    return {
      kept: history.filter((_, i) => times[first + i] < from),
      targets: history.filter((_, i) => times[first + i] >= from && times[first + i] < until),
    };
  });
  holdout.train.times = share(times.filter((time) => time < from));
  return withoutNewcomers(holdout);
}

export function split(data: Dataset, { protocol, part, seed, date }: SplitOptions): Holdout {
  const holdout = {
    random: () => splitAtRandom(data, part, seed),
    last: () => splitAtLast(data, part),
    date: () => splitAtDate(data, part, date),
  }[protocol]();
  const remedy = protocol === 'date' ? 'Choose a date within the data' : 'It needs longer histories';
  if (holdout.train.histories.values.length === 0) {
    throw new InputError(`The protocol "${protocol}" leaves no enrolment to train on. ${remedy}.`);
  }
  if (holdout.learners.length === 0) {
    throw new InputError(`The protocol "${protocol}" leaves no enrolment in the ${part} part. ${remedy}.`);
  }
  return holdout;
}
