import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogueOf } from '../../dist/data/catalogue.js';
import { useThreads } from '../../dist/engine/addon.js';
import { buildLists, listAt } from '../../dist/core/ragged.js';
import { Random } from '../../dist/core/random.js';
import { range } from '../../dist/core/tensors.js';
import { readData } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';
import { easeWeights, MAX_EASE_COURSES } from '../../dist/methods/baselines/ease.js';
import { climb } from '../../dist/methods/baselines/linear.js';
import { rp3betaWeights } from '../../dist/methods/baselines/rp3beta.js';
import { Recommender } from '../../dist/methods/recommender.js';
import { assertClose, AWKWARD_SIZES, onEachSimdLevel } from '../support/numbers.js';
import { assertRefused } from '../support/scratch.js';

const name = (prefix, i) => prefix + String(i).padStart(4, '0');

/** Everybody takes course 0, and nobody the last of several. */
async function sample(courses) {
  const random = new Random(courses);
  const draw = () => Math.floor(random.uniform() ** 2 * (courses - 1));
  const histories = Array.from({ length: 2000 }, () => [
    ...new Set([...Array.from({ length: random.below(8) }, draw), 0]),
  ]);
  const data = await readData({
    enrolments: histories.flatMap((history, u) =>
      history.map((c, position) => ({ user: name('u', u), course: name('c', c), position })),
    ),
    courses: Array.from({ length: courses }, (_, c) => ({ course: name('c', c) })),
  });
  return { histories, data, catalogue: catalogueOf(data) };
}

/** For each pair of courses, the sum of `weigh(history)` over those who took both. */
function pairSums(histories, courses, weigh) {
  const sums = Array.from({ length: courses }, () => new Float64Array(courses));
  for (const history of histories)
    for (const i of history) for (const j of history) sums[i][j] += weigh(history);
  return sums;
}

test("ease's weights solve each course's ridge regression on the others", async () => {
  for (const courses of [...AWKWARD_SIZES, 256]) {
    const { histories, catalogue } = await sample(courses);
    const gram = pairSums(histories, courses, () => 1);
    await onEachSimdLevel(() => {
      const weights = easeWeights(catalogue, 10);
      for (let j = courses - 1; j >= 0; j -= Math.ceil(courses / 17)) {
        const column = gram.map((_, i) => weights[i * courses + j]);
        const gradient = gram.map((row, i) =>
          i === j
            ? column[j]
            : row.reduce((sum, g, k) => sum + g * column[k], 10 * column[i] - row[j]) / (row[i] + 10),
        );
        assertClose(gradient, new Float64Array(courses), 1e-4);
      }
    });
  }
});

test('rp3beta keeps the heaviest damped walk probabilities', async () => {
  for (const courses of AWKWARD_SIZES) {
    const { histories, catalogue } = await sample(courses);
    const counts = pairSums(histories, courses, () => 1);
    const walks = pairSums(histories, courses, ({ length }) => 1 / length);
    const { targets, weights } = rp3betaWeights(catalogue, 0.4, 20);
    walks.forEach((row, i) => {
      const expected = row.map((sum, j) => (sum && j !== i ? sum / counts[i][i] / counts[j][j] ** 0.4 : 0));
      const kept = weights.slice(targets.offsets[i], targets.offsets[i + 1]);
      assertClose(
        kept,
        Array.from(listAt(targets, i), (j) => expected[j]),
        1e-6,
      );
      assertClose(
        kept.sort(),
        expected
          .filter((weight) => weight > 0)
          .sort()
          .slice(-20),
        1e-6,
      );
    });
  }
});

test('the weights are the same for any number of threads', async () => {
  const { catalogue } = await sample(700);
  const [one, three] = [1, 3].map((threads) => {
    useThreads(threads);
    return [easeWeights(catalogue, 10), rp3betaWeights(catalogue, 0.4, 20).weights].map((all) =>
      Buffer.from(all.buffer),
    );
  });
  assert.ok(one.every((bytes, i) => bytes.equals(three[i])));
});

test('a score sums the decayed weights, and its reason starts at the course whose removal costs most', async () => {
  const { data } = await sample(33);
  for (const method of ['ease', 'rp3beta']) {
    const { info, catalogue, tensors } = await fit(data, { method, config: { decay: 0.5 } });
    const { weights, targets } = tensors;
    const weight = (i, j) =>
      targets ? weights[targets.offsets[i] + listAt(targets, i).indexOf(j)] : weights[33 * i + j];
    const score = (history, j) => history.reduce((sum, i) => 0.5 * sum + weight(i, j), 0);
    const recommender = await Recommender.open({ ...info, catalogue, tensors });
    const history = [3, 9, 1, 6];
    const { courses, scores } = recommender.recommend([{ history, k: 10 }]);
    assertClose(
      scores,
      Array.from(courses, (j) => score(history, j)),
      1e-6,
    );
    const firstPath = (from: number[], j: number) =>
      recommender.recommend([{ history: from, only: Uint32Array.of(j), k: 1, reasons: 1 }]).steps;
    let choices = 0;
    for (const j of range(33).filter((course) => !history.includes(course))) {
      // A course that has no step of its own to show passes its turn.
      const linked = history.filter((i) => firstPath([i], j).length === 6);
      if (linked.length < 2) continue;
      const without = linked.map((gone) =>
        score(
          history.filter((i) => i !== gone),
          j,
        ),
      );
      assert.is(firstPath(history, j)[0], linked[without.indexOf(Math.min(...without))]);
      choices++;
    }
    recommender.close();
    assert.ok(choices >= 5, `${choices}`);
  }
});

test('a search climbs either way to the peak, and stays put on level ground', async () => {
  const ladder = { values: [1, 2, 3, 4, 5], start: 3 };
  for (const peak of ladder.values)
    assert.equal(await climb(ladder, async (x) => 9 - Math.abs(x - peak)), [peak, 9]);
  assert.equal(await climb(ladder, async () => 0), [3, 0]);
});

test('ease refuses a catalogue too large for it', async () => {
  const none = (count) => buildLists(count, () => []);
  await assertRefused(
    () => easeWeights({ histories: none(1), learnersOf: none(MAX_EASE_COURSES + 1) }, 10),
    /at most 25000 courses.*trail or rp3beta/,
  );
});

test.run();
