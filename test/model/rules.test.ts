// Filters, boosts, appended courses and pages, for every method, on a catalogue too large to be scored whole.
import fc from 'fast-check';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { Random } from '../../dist/core/random.js';
import { Model, readData, type Query, type Recommendation } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';

const COURSES = 1300;
const LEARNERS = 150;
const LEVELS = ['Beginner', 'Middle', 'Advanced'];

const courses = Array.from({ length: COURSES }, (_, c) => ({
  course: `c${c}`,
  teacher: `t${c % 200}`,
  level: c % 50 === 7 ? '' : LEVELS[c % 11 === 0 ? 1 + (c % 2) : 0],
  price: c % 40 === 3 ? '' : `${((c * 37) % 400) / 2}`,
}));
const random = new Random(1, 'rules');
const histories = Array.from({ length: LEARNERS }, () => [
  ...new Set(Array.from({ length: 12 }, () => `c${random.below(1 + random.below(160))}`)),
]);
const enrolments = histories.flatMap((history, u) =>
  history.map((course, position) => ({ user: `u${u}`, course, position })),
);
const data = await readData({ enrolments, courses });

type Course = (typeof courses)[number];
const priced = (low: number, high: number) => (c: Course) =>
  c.price !== '' && +c.price >= low && +c.price <= high;
const RULES: [NonNullable<Query['where']>, (course: Course) => boolean][] = [
  [{}, () => true],
  [{ level: 'BEGINNER' }, (c) => c.level === 'Beginner'],
  [{ level: ['advanced'] }, (c) => c.level === 'Advanced'],
  [{ level: { not: ['beginner'] } }, (c) => c.level !== 'Beginner'],
  [{ teacher: ['t199'] }, (c) => c.teacher === 't199'],
  [{ price: { min: 20, max: 60 } }, priced(20, 60)],
  [{ price: { max: 0.5 } }, priced(0, 0.5)],
  [{ price: ['18.5', '37.00'] }, (c) => c.price === '18.5' || c.price === '37'],
  [{ price: { min: 100, not: '111' } }, (c) => priced(100, 999)(c) && c.price !== '111'],
  [{ level: { not: 'beginner' }, price: { min: 150 } }, (c) => c.level !== 'Beginner' && priced(150, 999)(c)],
];
const rowOf = ({ course }: Recommendation): Course => courses[Number(course.slice(1))];
const total = ({ score, boost = 0 }: Recommendation): number => score + boost;

const course = fc.integer({ min: 0, max: 200 }).map((c) => `c${c}`);
const learner = fc.integer({ min: 0, max: LEARNERS - 1 });
const rule = fc.constantFrom(...RULES);
const anyQuery: fc.Arbitrary<Query> = fc
  .tuple(
    fc.oneof(
      fc.record({ user: learner.map((u) => `u${u}`) }),
      fc.record({ history: fc.array(course, { maxLength: 2 }) }),
    ),
    fc.record(
      {
        append: fc.array(course, { maxLength: 2 }),
        where: rule.map(([where]) => where),
        boost: fc.array(
          fc.record({ where: rule.map(([where]) => where), by: fc.constantFrom(-3, 0.1, 50) }),
          { maxLength: 3 },
        ),
        diversity: fc.constantFrom(0, 0.4),
      },
      { requiredKeys: [] },
    ),
  )
  .map(([who, options]) => ({ ...who, ...options, reasons: 1 }));

const METHODS: Record<string, object | undefined> = {
  trail: undefined,
  star: { epochs: 1, embedding: { epochs: 3 } },
  transe: { epochs: 3 },
  hhcor: { rounds: 1, pretraining: { epochs: 1 }, scoreAll: 0, candidates: 30 },
  rp3beta: undefined,
  popular: undefined,
};

for (const [method, config] of Object.entries(METHODS)) {
  const test = suite(method);
  let model: Model;
  test.before(async () => {
    model = await Model.open(await fit(data, { method, config, threads: 1 }), { threads: 1 });
  });

  test('any page is that part of one long list, which repeats no course', () => {
    const page = fc.record({ offset: fc.nat(130), k: fc.integer({ min: 1, max: 30 }) });
    const property = fc.property(anyQuery, fc.array(page, { minLength: 3, maxLength: 3 }), (query, pages) => {
      const whole = model.recommend({ ...query, k: 160 });
      assert.is(new Set(whole.map(({ course }) => course)).size, whole.length);
      for (const { offset, k } of [{ offset: 0, k: 10 }, ...pages]) {
        assert.equal(model.recommend({ ...query, offset, k }), whole.slice(offset, offset + k));
      }
    });
    fc.assert(property, { seed: 5, numRuns: 40 });
  });

  test('a batch of mixed queries gives the lists of single ones', async () => {
    const queries = fc
      .sample(anyQuery, { seed: 2, numRuns: 70 })
      .map((query, i) => ({ ...query, offset: (i % 4) * 9 }));
    const single = queries.map((query) => JSON.stringify(model.recommend(query)));
    assert.equal(await model.recommendJson(queries), single);
  });

  test('a filter gives just the courses that match, and in the end all of them', () => {
    for (const [where, passes] of RULES) {
      const listed = model
        .recommend({ user: 'u1', where, k: COURSES, reasons: 0 })
        .map(({ course }) => course);
      const expected = courses.filter((c) => passes(c) && !histories[1].includes(c.course));
      assert.equal(listed.sort(), expected.map(({ course }) => course).sort(), JSON.stringify(where));
    }
  });

  if (method === 'popular') {
    test('a filter keeps the order of popularity, however its matches are found', () => {
      const all = model.recommend({ history: [], k: COURSES, reasons: 0 });
      for (const [where, passes] of RULES) {
        // A boost of all that match ranks as the filter does, but never scores the catalogue whole.
        const expected = all
          .filter((result) => passes(rowOf(result)))
          .slice(0, 150)
          .map(({ course }) => course);
        const list = model.recommend({
          history: [],
          boost: [{ where, by: 1e6 }],
          k: expected.length,
          reasons: 0,
        });
        assert.equal(
          list.map(({ course }) => course),
          expected,
          JSON.stringify(where),
        );
      }
    });
  }

  test('a boost keeps the score, orders the list, and brings courses in', () => {
    const property = fc.property(
      learner,
      rule,
      fc.constantFrom(-1000, 0.1, 1000),
      (u, [where, passes], by) => {
        const user = `u${u}`;
        const list = model.recommend({ user, boost: [{ where, by }], reasons: 0 });
        const plain = model.recommend({ user, only: list.map(({ course }) => course), reasons: 0 });
        for (const [rank, result] of list.entries()) {
          assert.is(result.boost, passes(rowOf(result)) ? by : 0);
          assert.is(result.score, plain.find(({ course }) => course === result.course)?.score);
          assert.ok(rank === 0 || total(result) <= total(list[rank - 1]));
        }
        if (Math.abs(by) < 1) return;
        const favoured = (c: Course): boolean => passes(c) === by > 0 && !histories[u].includes(c.course);
        assert.is(list.map(rowOf).filter(favoured).length, Math.min(10, courses.filter(favoured).length));
      },
    );
    fc.assert(property, { seed: 5, numRuns: 60 });
  });

  test('appended courses count as the latest of the history', () => {
    const property = fc.property(learner, fc.array(course, { maxLength: 3 }), (u, append) => {
      const isNews = append.some((id) => !histories[u].includes(id));
      const same = isNews ? { history: [...histories[u], ...append] } : { user: `u${u}` };
      assert.equal(model.recommend({ user: `u${u}`, append }), model.recommend(same));
      assert.equal(model.recommend({ user: 'new', append }), model.recommend({ history: append }));
    });
    fc.assert(property, { seed: 5, numRuns: 20 });
  });

  test.run();
}
