// `explain` and `plan`: what holds for every method, and then the cases that need a catalogue of their own.
import fc from 'fast-check';
import { suite, test } from 'uvu';
import * as assert from 'uvu/assert';
import { Model, readData, type DataRows, type Query, type Recommendation } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';
import { school, Truth } from '../support/school.js';
import { assertRefused } from '../support/scratch.js';
import { smallConfig } from '../support/small-models.js';

const ids = (list: Pick<Recommendation, 'course'>[]): string[] => list.map(({ course }) => course);

async function modelOf(rows: DataRows, method = 'rp3beta'): Promise<Model> {
  return Model.open(await fit(await readData(rows), { method, config: smallConfig(method) }));
}

function enrol(histories: string[][]): { user: string; course: string; position: number }[] {
  return histories.flatMap((history, u) =>
    history.map((course, position) => ({ user: `u${u}`, course, position })),
  );
}

const course = fc.integer({ min: 0, max: 39 }).map((c) => `c${c}`);
const anyQuery: fc.Arbitrary<Query> = fc
  .tuple(
    fc.oneof(
      fc.record({ user: fc.nat(119).map((u) => `learner-${u}`) }),
      fc.record({ history: fc.uniqueArray(course, { maxLength: 4 }) }),
    ),
    fc.record(
      {
        append: fc.array(course, { maxLength: 2 }),
        exclude: fc.array(course, { maxLength: 8 }),
        where: fc.constant({ category: { not: ['art'] } }),
        boost: fc.constant([{ where: { category: ['law'] }, by: 2 }]),
        eligibleOnly: fc.boolean(),
        diversity: fc.constant(0.5),
        offset: fc.nat(3),
      },
      { requiredKeys: [] },
    ),
  )
  .map(([who, options]) => ({ ...who, ...options }));

const CASES = [
  ...['trail', 'hhcor', 'star', 'transe', 'ease', 'rp3beta', 'popular'].map(
    (method) => [method, true] as const,
  ),
  ['trail', false] as const,
];

for (const [method, ordered] of CASES) {
  const each = suite(`${method}, ${ordered ? 'with' : 'without'} order`);
  const rows = school({ ordered });
  const truth = new Truth(rows);
  let model: Model;
  each.before(async () => void (model = await modelOf(rows, method)));
  const historyOf = ({ user, history, append = [] }: Query): string[] => [
    ...new Set([...(history ?? truth.histories.get(`${user}`) ?? []), ...append]),
  ];
  const needs = (id: string): string[] => truth.values(id, 'prerequisite');
  const check = (holds: (id: string, query: Query) => void): void =>
    fc.assert(fc.property(course, anyQuery, holds), { seed: 1, numRuns: 150 });

  each('an explanation agrees with the list, and its reasons obey the rules', () => {
    check((id, query) => {
      const { rank, blockedBy, missing, contributions, ...result } = model.explain(id, query);
      const list = model.recommend({ ...query, k: 40, offset: 0 });
      const history = historyOf(query);
      assert.is(rank, ids(list).indexOf(id) + 1 || null);
      assert.is(blockedBy === null, rank !== null);
      assert.is(blockedBy === 'taken', history.includes(id));
      if (rank) assert.equal(result, list[rank - 1]);
      const [alone] = model.recommend({
        user: query.user,
        history: query.history,
        append: query.append,
        only: [id],
      });
      assert.is(result.score, alone?.score ?? result.score);
      assert.equal(
        missing,
        needs(id).filter((needed) => !history.includes(needed)),
      );
      assert.equal(ids(contributions).sort(), history.toSorted());
      assert.ok(
        contributions.every(
          ({ effect }, i) => Number.isFinite(effect) && effect <= (contributions[i - 1]?.effect ?? effect),
        ),
      );
      truth.checkReasons(
        history.filter((taken) => taken !== id),
        result,
      );
      if (blockedBy === 'taken') assert.ok(result.reasons.every(({ path }) => path.at(-1)?.count !== 3));
    });
  });

  each('an effect is what the score loses without that course', () => {
    const history = ['c16', 'c8', 'c20'];
    const scoreFor = (history: string[]): number => model.recommend({ history, only: ['c28'] })[0].score;
    for (const { course: left, effect } of model.explain('c28', { history }).contributions)
      assert.is(effect, scoreFor(history) - scoreFor(history.filter((other) => other !== left)));
  });

  each(
    'a stored learner has the effects of their history, and an only course is not compared with a count',
    () => {
      const [user, history] =
        [...truth.histories].find(([user]) => rows.views.every((view) => view.user !== user)) ?? [];
      assert.equal(
        model.explain('c28', { user }).contributions,
        model.explain('c28', { history }).contributions,
      );
      const scores = rows.courses.map((row) => model.explain('c8', { history: [row.course] }).score);
      const [{ effect }] = model.explain('c8', { history: ['c4'] }).contributions;
      assert.ok(Math.abs(effect) <= Math.max(...scores) - Math.min(...scores));
      assert.is(effect > 0, method !== 'popular');
    },
  );

  each('a plan can be followed from top to bottom, and its reasons are true', () => {
    let middles = 0;
    check((goal, query) => {
      const history = historyOf(query);
      const met = new Set(history);
      for (const id of met) for (const needed of needs(id)) met.add(needed);
      const required = new Set([goal]);
      for (const id of required) for (const needed of needs(id)) if (!met.has(needed)) required.add(needed);
      if (history.includes(goal) || required.has('c5'))
        return assert.throws(() => model.plan(goal, query), /taken|retired/);

      const plan = model.plan(goal, { ...query, steps: 2 });
      const middle = ids(plan).slice(required.size - 1, -1);
      middles += middle.length;
      assert.equal(ids(plan), [...[...required].slice(1).reverse(), ...middle.slice(0, 2), goal]);
      const append = [...(query.append ?? []), ...[...required].slice(1)];
      const allowed = ids(model.recommend({ ...query, append, k: 40, offset: 0 }));
      assert.ok(
        middle.every((id) => allowed.includes(id) && truth.count(id, goal, ordered ? 3 : undefined) >= 3),
      );
      plan.forEach((step, place) => {
        assert.ok(needs(step.course).every((needed) => met.has(needed)));
        assert.not.ok(ids(plan.slice(0, place)).includes(step.course));
        assert.is(step.score, model.explain(step.course, query).score);
        truth.checkReasons([...history, ...ids(plan).filter((id) => id !== step.course)], step);
        if (middle.includes(step.course)) assert.is(step.reasons[0].path[0].id, goal);
        met.add(step.course);
      });
    });
    assert.ok(middles > 50);
  });

  each.run();
}

const courses = [
  ['base'],
  ['left', 'base'],
  ['right', 'base'],
  ['top', 'left|right'],
  ['beyond', 'top'],
  ['hen', 'egg'],
  ['egg', 'hen'],
  ['farm', 'hen'],
  ['latin', '', 'retired'],
  ['poetry', 'latin'],
  ['epic', 'poetry'],
  ['clay23', '', 'retired', 'Clay'],
  ['clay24', '', '', 'Clay'],
  ['tiles', 'clay23'],
].map(([course, prerequisite = '', retired, name = course]) => ({
  course,
  name,
  prerequisite,
  retired: String(retired === 'retired'),
}));
let maze: Model;
const mazeRows = {
  courses,
  enrolments: [
    ...enrol([
      ['base', 'left'],
      ['hen', 'latin'],
    ]).map((row) => ({ ...row, outcome: 'passed' })),
    { user: 'struggler', course: 'base', position: 0, outcome: 'passed' },
    { user: 'struggler', course: 'left', position: 1, outcome: 'failed' },
  ],
};
test.before(async () => void (maze = await modelOf(mazeRows)));
const way = (goal: string, history: string[] = []): string[] => ids(maze.plan(goal, { history }));

test('interests count in an explanation as in a list', () => {
  const query = { history: ['left'], interests: 'tiles' };
  const { rank, blockedBy, missing, contributions, ...result } = maze.explain('tiles', query);
  assert.equal([rank, blockedBy, missing, ids(contributions)], [1, null, ['clay23'], ['left']]);
  assert.equal(result, maze.recommend(query)[0]);
  assert.equal(ids(maze.plan('tiles', { interests: 'tiles' })), ['clay24', 'tiles']);
});

test('each block is named', () => {
  const blockOf = (id: string, query: Query = {}) =>
    maze.explain(id, { history: ['left'], ...query }).blockedBy;
  assert.equal(
    [
      blockOf('left'),
      blockOf('latin'),
      blockOf('top', { only: ['hen'] }),
      blockOf('top', { eligibleOnly: true }),
      blockOf('base'),
      blockOf('top'),
    ],
    ['taken', 'retired', 'filter', 'prerequisites', 'surpassed', null],
  );
});

test('prerequisites come once each, whatever the filters, unless they are met or surpassed', () => {
  assert.equal(way('beyond'), ['base', 'left', 'right', 'top', 'beyond']);
  assert.equal(way('top', ['left']), ['right', 'top']);
  assert.equal(way('left', ['beyond']), ['left']);
  assert.equal(ids(maze.plan('left', { history: [], only: [], reasons: 0 })), ['base', 'left']);
  assert.is(maze.plan('left', { history: [] })[0].reasons[0].text, 'It is a prerequisite of left.');
});

test('a failed course is missing and can be planned again, and any run meets a prerequisite', () => {
  assert.equal(maze.explain('top', { user: 'struggler' }).missing, ['left', 'right']);
  assert.equal(ids(maze.plan('top', { user: 'struggler' })), ['left', 'right', 'top']);
  assert.equal(ids(maze.plan('left', { user: 'struggler' })), ['left']);
  assert.equal(maze.explain('tiles', { history: ['clay24'] }).missing, []);
  assert.equal([way('tiles', ['clay24']), way('tiles')], [['tiles'], ['clay24', 'tiles']]);
});

test('where there is no plan, the error names the cause', async () => {
  await assertRefused(() => way('farm'), /cycle, as it needs "hen", which needs "egg", which needs "hen"\.$/);
  await assertRefused(() => way('epic'), /needs "poetry", which needs "latin", which is retired\.$/);
  await assertRefused(() => way('latin'), /"latin": it is retired/);
  await assertRefused(() => way('clay24', ['clay23']), /"Clay" \[clay24\]: it is already taken/);
  await assertRefused(() => maze.plan('top', { history: [], steps: -1 }), /steps/);
  await assertRefused(() => maze.explain('top', { history: [], steps: 1 } as Query), /no option "steps"/);
  assert.throws(() => way('nothing'), /no course "nothing"/);
  assert.equal([way('farm', ['egg']), way('epic', ['latin'])], [['farm'], ['poetry', 'epic']]);
});

test('long chains and long histories are bounded, and a rank ends at its depth', async () => {
  const chain = Array.from({ length: 1200 }, (_, c) => ({
    course: `c${c}`,
    prerequisite: c ? `c${c - 1}` : '',
  }));
  const model = await modelOf({ courses: chain, enrolments: enrol([['c0', 'c1']]) });
  assert.is(model.plan('c1000', { history: [], reasons: 0 }).length, 1001);
  await assertRefused(() => model.plan('c1001', { history: [] }), /more than 1,000 unmet prerequisites/);
  const { contributions } = model.explain('c600', { history: ids(chain.slice(0, 600)), reasons: 0 });
  assert.equal(ids(contributions).sort(), ids(chain.slice(344, 600)));
  const [last, next] = ids(model.recommend({ history: [], offset: 999, k: 2 })).map((id) =>
    model.explain(id, { history: [] }),
  );
  assert.equal([last.rank, next.rank, next.blockedBy], [1000, null, null]);
});

test('steps follow the history and the order in which people took them, and counts are exact past the sample', async () => {
  const ways = [
    ['art', 'draw', 'paint', 'goal', 'after'],
    ['law', 'read', 'argue', 'goal', 'after'],
    ['x'],
    ['y'],
  ];
  const model = await modelOf({ enrolments: enrol(Array.from({ length: 10_000 }, (_, u) => ways[u % 4])) });
  assert.equal(ids(model.plan('goal', { history: ['law'], steps: 2 })), ['read', 'argue', 'goal']);
  const worded = await Model.open(model.share(), {
    templates: { takenBefore: '{to} vor {from}: {count}/{of}' },
  });
  const plan = worded.plan('goal', { history: ['art'], steps: 2 });
  assert.equal(ids(plan), ['draw', 'paint', 'goal']);
  assert.is(plan[0].reasons[0].text, 'draw vor goal: 2500/5000');
  assert.equal(ids(model.plan('art', { history: [] })), ['art']);
  assert.equal(ids(model.plan('goal', { history: ['art'], steps: 1, only: ['x', 'read'] })), [
    'read',
    'goal',
  ]);
});

test.run();
