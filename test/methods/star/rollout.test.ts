import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { courseCount, nodeCount } from '../../../dist/data/dataset.js';
import { readData } from '../../../dist/data/read.js';
import { useThreads } from '../../../dist/engine/addon.js';
import { listAt } from '../../../dist/core/ragged.js';
import { Environment, type Episodes, type World } from '../../../dist/methods/star/environment.js';
import { assertClose, onEachSimdLevel } from '../../support/numbers.js';
import { school } from '../../support/school.js';
import { randomStar } from '../../support/star.js';

const data = await readData(school());
const firstLearners = (count: number) => new Uint32Array(count).map((_, i) => i);
const PLAIN = { actionDropout: 0, reward: { ending: 'cosine' } };

function play(world: World, learners: Uint32Array, seed = 1): Episodes {
  const environment = new Environment(world);
  const episodes = environment.play(learners, seed);
  environment.close();
  return episodes;
}

function assertFollowsNetwork(star: ReturnType<typeof randomStar>, learners: Uint32Array): void {
  const episodes = play(star, learners);
  const { hops, nodes, relations, actions, chosen } = episodes;
  const rowOf = (values: Float32Array, state: number) => {
    const width = values.length / chosen.length;
    return values.slice(state * width, (state + 1) * width);
  };
  chosen.forEach((place, state) => {
    const [start, hop] = [Math.floor(state / hops) * (hops + 1), state % hops];
    const step = (i: number) => ({ relation: relations[start + i], node: nodes[start + i] });
    const path = Array.from({ length: hop + 1 }, (_, i) => step(i));
    const expected = star.agent.choices(path, undefined, rowOf(episodes.dropout, state));
    const [first, end] = actions.offsets.subarray(state);
    assert.equal(rowOf(episodes.tokens, state), star.agent.tokens(path));
    assert.equal(
      [...listAt(actions, state)],
      expected.map(({ node }) => node),
    );
    assertClose(
      episodes.probabilities.subarray(first, end),
      expected.map(({ probability }) => probability),
    );
    assert.equal(step(hop + 1), { relation: expected[place].relation, node: expected[place].node });
  });
}

const VARIANTS = {
  'both layers of pruning': { maxActions: 9, topK: 4 },
  'the cosine to the current node': { maxActions: 5, topK: 0, cosineTo: 'current' },
  'no attention, and one layer': { heads: 0, hidden: [33] },
  'five hops, and three layers': { widths: [1, 1, 1, 1, 1], hidden: [8, 1, 5], dropout: 0.5 },
  'wide embeddings and heads': { embedding: { dim: 33 }, heads: 3, headWidth: 17, maxActions: 6 },
};

for (const [name, settings] of Object.entries(VARIANTS)) {
  test(`rollouts follow the network and Algorithm 1, with ${name}`, () =>
    onEachSimdLevel(() =>
      assertFollowsNetwork(randomStar(data, { ...PLAIN, ...settings }), firstLearners(9)),
    ));
}

const crowd = await readData({
  enrolments: Array.from({ length: 2050 }, (_, u) => ({ user: `u${u}`, course: 'all' })).concat(
    Array.from({ length: 33 }, (_, u) => ({ user: `u${u}`, course: 'some' })),
  ),
  courses: [{ course: 'none' }],
});

test('pruning picks the nearest among thousands', () =>
  onEachSimdLevel(() =>
    assertFollowsNetwork(randomStar(crowd, { ...PLAIN, hubLimit: 1025 }), firstLearners(5)),
  ));

test('a hub offers its best connected neighbours, the lowest first among equals', () => {
  const { graph, catalogue } = randomStar(crowd, { hubLimit: 40 });
  const learners = [...firstLearners(2050)];
  const busy = (learner: number) => listAt(catalogue.histories, learner).length > 1;
  const expected = [...learners.filter(busy), ...learners.filter((u) => !busy(u)).slice(0, 7)];
  const offered = (course: number) => [...listAt({ offsets: graph.offsets, values: graph.tails }, course)];
  assert.equal(
    offered(0).map((node) => node - nodeCount(crowd)),
    expected.sort((a, b) => a - b),
  );
  assert.equal([offered(1).length, offered(2).length], [0, 33]);
});

test('actions are drawn by their probabilities', () => {
  const count = 4000;
  const { hops, chosen, actions, probabilities } = play(
    randomStar(data, { ...PLAIN, dropout: 0 }),
    new Uint32Array(count),
  );
  const shares = new Float32Array(actions.offsets[1]);
  for (let episode = 0; episode < count; episode++) shares[chosen[episode * hops]] += 1 / count;
  assertClose(shares, probabilities.subarray(0, shares.length), 0.03);
});

test('dropout removes its share of the actions, but never the self-loop', () => {
  const firstActions = (actionDropout: number) => {
    const { hops, actions, nodes } = play(randomStar(data, { ...PLAIN, actionDropout }), firstLearners(120));
    return [...firstLearners(120)].reduce((sum, episode) => {
      assert.is(listAt(actions, episode * hops).at(-1), nodes[episode * (hops + 1)]);
      return sum + listAt(actions, episode * hops).length - 1;
    }, 0);
  };
  assertClose([firstActions(0.3) / firstActions(0)], [0.7], 0.06);
});

test('with the default reward, the last hop chooses among courses not yet taken', () => {
  const { hops, actions, actionRelations } = play(randomStar(data), firstLearners(120));
  let offered = 0;
  for (const learner of firstLearners(120)) {
    const state = (learner + 1) * hops - 1;
    if (actionRelations[actions.offsets[state]] > 2 ** 31) continue; // a dead end
    for (const node of listAt(actions, state)) {
      assert.ok(node < courseCount(data) && !listAt(data.histories, learner).includes(node));
      offered++;
    }
  }
  assert.ok(offered > 100);
});

test('episodes depend on the seed, and not on the threads', () => {
  const star = randomStar(data);
  const [one, three, other] = [
    [1, 1],
    [3, 1],
    [1, 2],
  ].map(([threads, seed]) => {
    useThreads(threads);
    return play(star, firstLearners(33), seed);
  });
  assert.equal(three, one);
  assert.not.equal(other.nodes, one.nodes);
});

test('a learner or weights out of range are refused', () => {
  const star = randomStar(data);
  assert.throws(() => play(star, Uint32Array.of(120)), /learners/);
  assert.throws(
    () => play({ ...star, config: { ...star.config, hidden: [19, 10] } }, firstLearners(1)),
    /weight/,
  );
});

test.run();
