import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildLists } from '../../dist/core/ragged.js';
import { Random } from '../../dist/core/random.js';
import { bootstrap } from '../../dist/evaluation/intervals.js';
import { RANKING_METRICS } from '../../dist/evaluation/metrics.js';
import { findHits } from '../../dist/evaluation/run.js';
import { rankingFigures } from '../../dist/evaluation/summary.js';
import { heldOutNdcg, placesIn } from '../../dist/methods/validation.js';
import { assertClose } from '../support/numbers.js';

const ids = (...values) => Uint32Array.from(values);

/** Serves everybody the courses by these scores, and ties by number, as the addon does. */
function scorer(scores) {
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a] || a - b);
  return {
    recommend(queries) {
      const { offsets, values: courses } = buildLists(queries.length, (i) => ranked.slice(0, queries[i].k));
      return {
        offsets,
        courses,
        scores: Float32Array.from(courses, (c) => scores[c]),
        reached: courses.map(() => 1),
      };
    },
  };
}

function holdoutOf(courses, ...targets) {
  return {
    train: { retired: new Uint8Array(courses) },
    learners: ids(...targets.keys()),
    targets: buildLists(targets.length, (i) => targets[i]),
  };
}

test('the metrics of one learner are those worked out on paper', () => {
  const all = (places, targets, k) =>
    Object.values(RANKING_METRICS).map((metric) => metric(places, targets, k));
  // DCG = 1/log2(3) + 1/log2(5) = 1.06161. The ideal has all three targets: 1 + 0.63093 + 0.5.
  assertClose(all([1, 3, 7], 3, 5), [0.49819, 2 / 3, 1, 0.4]);
  // No list of two could hold more than two.
  assertClose(all([0, 1], 4, 2), [1, 0.5, 1, 1]);
  assertClose(all([10], 1, 10), [0, 0, 0, 0]);
  assertClose(all([], 2, 10), [0, 0, 0, 0]);
});

test('figures are means over every learner, with a hit or not, and over seeds', () => {
  const targets = [1, 2, 1, 1];
  const runs = [
    { targets, full: [{ k: 3, learners: [0, 1, 1], places: [2, 0, 2], coverage: 0.2 }] },
    { targets, full: [{ k: 3, learners: [3], places: [0], coverage: 0.4 }] },
  ];
  const [figures] = rankingFigures([runs], 'full', 1);
  // (0.5 + 1.5 / 1.63093) / 4, and 1 / 4
  assertClose(figures['ndcg@3'].seeds, [0.35493, 0.25]);
  assertClose(
    Object.values(figures).map(({ mean }) => mean),
    [0.30247, 0.375, 0.375, 1 / 6, 0.3],
  );
  assert.equal(Object.keys(figures), ['ndcg@3', 'recall@3', 'hr@3', 'precision@3', 'coverage@3']);
});

test('a target goes behind its ties, but a filler keeps its place', () => {
  const list = { courses: ids(7, 8, 9, 1, 2, 3), scores: Float32Array.of(5, 5, 5, 0, 0, 0), reached: 4 };
  assert.equal(placesIn(list, ids(7)), [2]);
  assert.equal(placesIn(list, ids(7, 8)), [1, 2]);
  assert.equal(placesIn(list, ids(1, 2)), [3, 4]);
});

test('a constant scorer finds nothing, even where it happens to list the targets first', () => {
  assert.is(heldOutNdcg(scorer(Array(50).fill(1)), holdoutOf(50, [0], [0, 1, 2], [9])), 0);
});

test('places are those of a full sort with every tie against the targets', () => {
  const courses = fc.array(fc.tuple(fc.nat(3), fc.boolean()), { minLength: 1, maxLength: 25 });
  const property = fc.property(courses, fc.integer({ min: 1, max: 12 }), (rows, k) => {
    const targets = [...rows.keys()].filter((course) => rows[course][1]);
    const sorted = rows.toSorted(([a, aWanted], [b, bWanted]) => b - a || Number(aWanted) - Number(bWanted));
    const expected = [...sorted.keys()].filter((place) => place < k && sorted[place][1]);
    const { places } = findHits(scorer(rows.map(([score]) => score)), holdoutOf(rows.length, targets), k);
    assert.equal(places, expected);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('coverage is of the courses on offer', () => {
  const holdout = holdoutOf(10, [0], [1]);
  holdout.train.retired.fill(1, 8);
  assert.is(findHits(scorer([9, 8, 7, 6, 5, 4, 3, 2, 1, 0]), holdout, 2).coverage, 0.25);
});

test('an interval is as wide as theory says, for few learners and for many', () => {
  for (const learners of [400, 30_000]) {
    const random = new Random(learners);
    const values = Float64Array.from({ length: learners }, () => Number(random.uniform() < 0.3));
    const { mean, low, high } = bootstrap(learners, 1)(values);
    const margin = 1.96 * Math.sqrt((mean * (1 - mean)) / learners);
    assertClose([(mean - low) / margin, (high - mean) / margin], [1, 1], 0.15);
  }
  assert.equal(bootstrap(1, 1)([0.5]), { mean: 0.5, low: 0.5, high: 0.5 });
});

test.run();
