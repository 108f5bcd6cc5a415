import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inspect } from '../../dist/data/inspect.js';
import { readSource, type ReadOptions } from '../../dist/data/read.js';
import { readEnrolments } from '../../dist/data/reader/enrolments/enrolments.js';
import { Numbering } from '../../dist/data/reader/numbering.js';
import type { OutcomeRules } from '../../dist/data/reader/options.js';
import { memoryTable } from '../../dist/data/tables/records.js';
import { folderOf, plainData } from '../support/plain-data.js';
import { assertRefused, kgtrail } from '../support/scratch.js';

type Cells = Record<string, (string | number | boolean)[]>;

/** A letter for each row: taken, failed or never taken. */
async function read(columns: Cells, options: ReadOptions = {}, known?: OutcomeRules) {
  const rows = Object.values(columns)[0].map((_, row) => ({
    user: 'u',
    course: `c${row}`,
    ...Object.fromEntries(Object.entries(columns).map(([heading, cells]) => [heading, cells[row]])),
  }));
  const table = memoryTable('enrolments', rows);
  const earlier = { options, kinds: {}, outcomes: known };
  const { outcomes, rules, report } = await readEnrolments(table, new Numbering(), options, earlier);
  return {
    letters: Array.from(outcomes, (outcome) => 'tfn'[outcome]).join(''),
    rules: rules.outcomes,
    warnings: report.warnings.filter((warning) => !warning.includes('never taken')),
  };
}

const PLAIN: [string, Cells][] = [
  [
    'ttttttt',
    { status: ['Active', 'IN_PROGRESS', 'inProgress', 'Not Started', 'Completed (late)', '', 'N/A'] },
  ],
  ['tnnnn', { 'Enrollment Status': ['enrolled', 'Canceled', 'WAITLISTED', 'No-show', 'Cancelled by user'] }],
  ['tnnt', { workflow_state: ['active', 'invited', 'Pending approval', 'Pending evaluation'] }],
  ['ttff', { final_result: ['Pass', 'Distinction', 'Fail', 'Withdrawn'] }],
  ['ffff', { state: ['Not passed', 'dropped_out', 'Completed - Failed', 'notpassing'] }],
  ['nttf', { status: ["Didn't attend", 'Awaiting grade', 'Invitation accepted', 'Not yet competent'] }],
  ['fttt', { rating: ['1 star', '4 stars', '3/5', '4.5 out of 5 stars'] }],
  [
    'tnfn',
    {
      'Transcript Status': [
        'Completed',
        'Cancelled - No Charge',
        'Withdrew (no grade)',
        'Cancelled by learner before start',
      ],
    },
  ],
  ['tnft', { 状态: ['已完成', '已取消', '不及格', '学习中'] }],
  ['tn', { type: ['StudentEnrollment', 'TeacherEnrollment'] }],
  ['tn', { Rolle: ['Teilnehmer/in', 'Dozent'] }],
  ['tf', { result: ['P', 'F'] }],
  ['tf', { passed: ['Ja', 'Nein'] }],
  ['tftf', { feedback: ['up', 'down', '👍', 'not helpful'] }],
  ['ft', { 'Rating (1-5)': [1, 5] }],
  ['tfn', { Résultat: ['Réussi', 'Échec', 'Annulé'] }],
  ['ttnnnn', { role: ['Student', 'StudentEnrollment', 'editingteacher', 'TA', 'Student TA', 'Manager'] }],
  ['ttff', { grade: ['A-', 'D+', 'F', 'W'] }],
  ['tnnn', { label: ['1.0', '0', '0.0', -1] }],
  ['tnnt', { is_active: [true, false, 'N', 'yes'] }],
  ['tn', { is_cancelled: [0, 1] }],
  ['tf', { passed: ['TRUE', 'FALSE'] }],
  ['tff', { feedback_type: ['like', 'dislike', 'thumbs_down'] }],
  [
    'tfnn',
    { status: ['active', 'active', 'failed', 'cancelled'], rating: [5, 1, 4, 1], label: [1, 1, 0, 1] },
  ],
  ['ffttt', { rating: [1, '1,5', 2, 5, ''] }],
  ['ttt', { rating: [3, 4, 5] }],
  ['fftt', { rating: [1, 3, 4, 10] }],
  ['ftt', { rating: [20, 25, 90] }],
  ['ftt', { rating: [0.2, 0.3, 1] }],
  ['ftt', { rating: [-1, 0, 1] }],
  ['ftt', { rating: [-8.5, 0, 9.7] }],
  // Marks of an interaction, and a column that nobody filled in.
  ['tt', { rating: [1, 1] }],
  ['tt', { rating: [0, 0] }],
  // Other things under the same headings.
  ['tttt', { state: ['OR', 'IN', 'New York', 'OK'] }],
  ['ttt', { grade: [1, 0, 9] }],
  ['tt', { type: ['Learner-led', 'Instructor-led'], 'Learner Status': ['Active', 'Inactive'] }],
  ['tt', { payment_status: ['failed', 'pending'], completed: [0, 1] }],
];
for (const [letters, columns] of PLAIN) {
  test(`reads ${JSON.stringify(columns)} with no doubt`, async () => {
    const { letters: found, warnings } = await read(columns);
    assert.equal([found, warnings], [letters, []]);
  });
}

test('job titles, remarks and counts are no outcomes', async () => {
  const remarks = Array.from({ length: 20 }, (_, i) => `Part ${i} failed to load for me`);
  for (const columns of [
    { role: ['Teacher', 'Manager', 'Teacher'] },
    { role: ['Student', 'Teacher', 'Nurse', 'Sales Manager', 'Engineer'] },
    { feedback: [...remarks, 'bad'] },
    { label: [0, 1, 2, 3, 4] },
    { rating: [1, 250, 4000] },
  ] as Cells[]) {
    assert.match((await read(columns)).letters, /^t+$/, JSON.stringify(columns));
  }
});

test('an unknown value is named, with the option that settles it', async () => {
  const status = ['completed', 'cancelled', 'On Hold', 'not failed'];
  const { letters, warnings } = await read({ status });
  assert.is(letters, 'tntt');
  assert.match(warnings.join(), /"On Hold", "not failed".*--outcome "On Hold=not-taken"/);
  const outcomes = { on_hold: 'failed', 'NOT FAILED': 'taken', Cancelled: 'taken' } as const;
  const mapped = await read({ status }, { outcomes });
  assert.equal([mapped.letters, mapped.warnings], ['ttft', []]);

  assert.match((await read({ status: [0, 1] })).warnings.join(), '--outcome 0=not-taken');
  assert.is((await read({ status: [0, 1] }, { outcomes: { 1: 'not-taken' } })).letters, 'tn');
});

test('a stray rating does not stretch the scale', async () => {
  const { letters, warnings } = await read({ rating: [1, ...Array<number>(12).fill(4), 99] });
  assert.match(letters, /^ft+$/);
  assert.match(warnings.join(), '"99"');
});

test('ratings that are mostly low may be counts, which is pointed out', async () => {
  assert.match(
    (await read({ rating: [1, 1, 1, 4] })).warnings.join(),
    /most of "rating" is low.*--outcome-column none/,
  );
});

test('a rating that may mean "not rated" must be explained', async () => {
  await assertRefused(() => read({ rating: [5, 0] }), /row 2: .*"rating" of 0.*--outcome 0=taken/);
  await assertRefused(() => read({ rating: [9, -1] }), /--outcome=-1=taken/);
  assert.is((await read({ rating: [5, '0.0', 1] }, { outcomes: { 0: 'taken' } })).letters, 'ttf');
  const both = { rating: [0, 5], is_active: [1, 0] };
  await assertRefused(() => read(both), /--outcome rating:0=taken/);
  assert.is((await read(both, { outcomes: { 'rating:0': 'taken' } })).letters, 'tn');
});

test('one column can be named, or none', async () => {
  const columns = { verdict: ['failed', 'passed'], status: ['active', 'cancelled'] };
  assert.is((await read(columns, { outcomeColumn: 'Verdict' })).letters, 'ft');
  assert.is((await read(columns, { outcomeColumn: 'none' })).letters, 'tt');
  await assertRefused(() => read(columns, { outcomeColumn: 'mark' }), /no column "mark".*--outcome-column/);
});

test('a few later rows are read as they would be among the first', async () => {
  const jobs = ['Nurse', 'Engineer', 'Teacher', 'Student'];
  const cases: [Cells, Cells, string][] = [
    [{ rating: [2, 9, 10] }, { Rating: [3, 5] }, 'ft'],
    [{ rating: [2, 5] }, { rating: [1] }, 'f'],
    [{ rating: [1, 1] }, { rating: [1, 5] }, 'ft'],
    [{ role: ['student', 'student'] }, { role: ['teacher'] }, 'n'],
    [{ role: jobs }, { role: ['Teacher', 'Student'] }, 'tt'],
    [{ status: ['on hold'] }, { status: ['cancelled'] }, 'n'],
  ];
  for (const [first, later, letters] of cases) {
    assert.is((await read(later, {}, (await read(first)).rules)).letters, letters, JSON.stringify(later));
  }
});

const FILE =
  'user,course,status,rating\nu,A,done,5\nu,B,Cancelled,\nu,C,done,1\nu,D,failed,1\nv,B,Cancelled,\n';

test('only what went well is history, and the rest is counted by cause', async () => {
  const folder = folderOf({ 'enrolments.csv': FILE });
  const { data } = await readSource(folder);
  assert.equal(plainData(data).histories, { u: ['A'] });
  assert.equal(data.rules.outcomes, { status: 'words', rating: [1, 5] });
  const { enrolments, failed, files } = await inspect(folder);
  assert.equal([enrolments, failed], [3, 2]);
  assert.equal(files[0].notes, [
    { action: 'dropped', reason: 'never taken: "status" is "Cancelled"', rows: 2, line: 3 },
    { action: 'failed', reason: 'went badly: "status" is "failed"', rows: 1, line: 5 },
    { action: 'failed', reason: 'went badly: a low "rating"', rows: 1, line: 4 },
  ]);
  const { stdout } = kgtrail('inspect', folder, '--outcome', 'cancelled=failed', '--outcome', '1=taken');
  assert.match(stdout, /Enrolments +5 \(3 went badly\)/);
});

test('a file in which nothing was taken says why', async () => {
  const enrolments = [{ user: 'u', course: 'A', status: 'invited' }];
  await assertRefused(() => readSource({ enrolments }), /"status" is "invited".*--outcome/);
});

test.run();
