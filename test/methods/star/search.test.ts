import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { courseCount, nodeCount } from '../../../dist/data/dataset.js';
import { readData } from '../../../dist/data/read.js';
import { listAt } from '../../../dist/core/ragged.js';
import { NONE } from '../../../dist/core/tensors.js';
import { weakReasons } from '../../../dist/evaluation/weak-reasons.js';
import { ENROLLED, LEARNER, Recommender, type FlatLists } from '../../../dist/methods/recommender.js';
import type { Walk } from '../../oracles/star.js';
import { onEachSimdLevel } from '../../support/numbers.js';
import { school } from '../../support/school.js';
import { randomStar } from '../../support/star.js';

const data = await readData(school({ learners: 40 }), { ignoreColumns: ['prerequisite'] });
type Star = ReturnType<typeof randomStar>;
type Shown = [node: number, relation: number][];

function open({ catalogue, embeddings, policy, config }: Star): Promise<Recommender> {
  return Recommender.open({ catalogue, ranker: 'star', tensors: { embeddings, policy }, config });
}

function reasonsOf({ reasonOffsets, pathOffsets, steps }: FlatLists, result: number): Shown[] {
  return Array.from(pathOffsets.subarray(reasonOffsets[result], reasonOffsets[result + 1]), (first, i) =>
    Array.from({ length: pathOffsets[reasonOffsets[result] + i + 1] - first }, (_, s) => [
      steps[3 * (first + s)],
      steps[3 * (first + s) + 1],
    ]),
  );
}

/** How each walk comes to its end from the course before, if that is in two steps or one and is no weak reason. */
function linksOf(walks: Walk[], { catalogue, enrolled }: Star): Shown[] {
  return walks
    .map(({ moves }) => moves.filter(({ relation }) => relation !== NONE))
    .map((moves) => moves.slice(moves.slice(0, -1).findLastIndex(({ node }) => node < courseCount(data))))
    .map((moves) =>
      moves.map(({ node, relation }, i): Shown[0] => [
        node < nodeCount(data) ? node : LEARNER,
        i === 0 ? NONE : relation < enrolled ? relation : ENROLLED,
      ]),
    )
    .filter((link) => {
      const path = {
        nodes: link.map(([node]) => node),
        relations: link.slice(1).map(([, by]) => by),
        counts: [],
      };
      return link.length <= 3 && !weakReasons(catalogue, [path])[0];
    });
}

/** How many courses a list's first search is for, whatever its length. */
const firstRound = ({ config }: Star): number => (config.widths.at(-1) === 1 ? 10 : 20);

/** The oracle's walks, with the last hop as wide as it must be to reach k courses. */
function plainWalks({ agent, config }: Star, learner: number, k: number): Walk[] {
  const allowed = (node: number) =>
    node < courseCount(data) && !data.retired[node] && !listAt(data.histories, learner).includes(node);
  for (const widths = [...config.widths]; ; widths[widths.length - 1]++) {
    const walks = agent.search(nodeCount(data) + learner, widths, allowed);
    if (new Set(walks.map(endOf)).size >= k || widths[widths.length - 1] >= 12) return walks;
  }
}

function endOf({ moves }: Walk): number {
  return moves[moves.length - 1].node;
}

async function assertMatchesOracle(settings: object, k: number): Promise<void> {
  const star = randomStar(data, settings);
  const learners = [3, 8, 21];
  const walksOf = learners.map((learner) => plainWalks(star, learner, firstRound(star)));
  await onEachSimdLevel(async () => {
    const recommender = await open(star);
    const lists = recommender.recommend(learners.map((learner) => ({ learner, k, reasons: 3 })));
    let walked = 0;
    learners.forEach((learner, i) => {
      const only = Uint32Array.from(new Set(walksOf[i].map(endOf)));
      const ranked = [...recommender.recommend([{ learner, k: 100, only }]).courses].slice(0, k);
      assert.ok(ranked.length > 1);
      ranked.forEach((course, place) => {
        const result = lists.offsets[i] + place;
        assert.is(lists.courses[result], course);
        const walks = walksOf[i].filter((walk) => endOf(walk) === course);
        const [links, reasons] = [linksOf(walks, star), reasonsOf(lists, result)];
        for (const reason of reasons.filter((path) => path[1][0] === LEARNER))
          assert.ok(links.map(String).includes(String(reason)), 'a step through a learner that no walk took');
        if (links.some(([[source]]) => listAt(data.histories, learner).includes(source)))
          assert.ok(reasons.length > 0);
        const likeliest = links.find(([[source]]) => source === reasons[0]?.[0][0]);
        if (!likeliest) return;
        assert.equal(reasons[0], likeliest);
        walked++;
      });
    });
    assert.ok(walked > 0);
    recommender.close();
  });
}

test('a beam wider than the graph is an exhaustive search', () =>
  assertMatchesOracle({ widths: [99, 99, 99], topK: 0 }, 20));
test('a narrow beam follows the network', () => assertMatchesOracle({ widths: [3, 3, 2] }, 3));
test('search prunes by cosine, then by the policy', () =>
  assertMatchesOracle({ widths: [9, 9, 9], maxActions: 4, topK: 3 }, 5));
test('the last hop widens until the list is full', () => assertMatchesOracle({ widths: [3, 2, 1] }, 8));
test('paths may be longer', () =>
  assertMatchesOracle({ widths: [3, 2, 2, 2, 2], maxActions: 6, cosineTo: 'current' }, 5));
test("PGPR's search has no attention and no self-loops", () =>
  assertMatchesOracle({ widths: [4, 3, 2], heads: 0, hidden: [33], patternOnly: true }, 5));

test('a list does not depend on the learners beside it', async () => {
  for (const uniform of [false, true]) {
    const recommender = await open(randomStar(data, { uniform, maxActions: 5, widths: [25, 5, 1] }));
    const queries = Array.from({ length: 70 }, (_, i) => ({
      ...(i < 40 ? { learner: i } : { history: [i - 40, 35] }),
      k: 5,
      reasons: 2,
    }));
    const singles = queries.map((query) => recommender.recommend([query]));
    const together = recommender.recommend(queries);
    assert.equal(
      [...together.courses],
      singles.flatMap(({ courses }) => [...courses]),
    );
    assert.equal(
      [...together.steps],
      singles.flatMap(({ steps }) => [...steps]),
    );
  }
});

test('weights that are not numbers cannot break a search', async () => {
  const star = randomStar(data, { maxActions: 5, topK: 3 });
  star.policy.actor.bias.fill(NaN, 0, 3);
  assert.is(new Set((await open(star)).recommend([{ learner: 0, k: 10, reasons: 3 }]).courses).size, 10);
});

test.run();
