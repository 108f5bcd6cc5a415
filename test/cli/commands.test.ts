import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { writeData } from '../../dist/data/write.js';
import { load } from '../../dist/index.js';
import { school } from '../support/school.js';
import { CLI, kgtrail, scratchFolder } from '../support/scratch.js';

const folder = scratchFolder();
const [data, model] = ['data', 'star.model'].map((name) => join(folder, name));
const rows = school();
rows.courses[1].name = '=1+1';
rows.courses[2].name = 'Bell\x07 \x1b[2J\x9b wipe';
await writeData(data, rows);
const training = kgtrail('train', data, '--method', 'star', '--set', 'epochs=2', '--out', model);

function output(...args: string[]): string {
  const { status, stdout, stderr } = kgtrail(...args);
  assert.is(status, 0, stderr);
  return stdout;
}

function assertFails(args: string[], message: RegExp): void {
  const { status, stdout, stderr } = kgtrail(...args);
  assert.equal([status, stdout], [1, '']);
  assert.match(stderr, message);
  assert.is(stderr.match(/^kgtrail: /gm)?.length, 1);
  assert.not.match(stderr, /^\s+at /m);
}

test('train keeps standard output clear, and leaves no checkpoint', () => {
  assert.equal([training.status, training.stdout], [0, '']);
  assert.match(training.stderr, /loss.*reward/);
  assert.not.ok(existsSync(`${model}.checkpoint`));
});

test('recommend --all prints what the library gives, a line for each learner', async () => {
  const lines = output('recommend', model, '--all', '--format', 'jsonl', '-k', '4').trimEnd().split('\n');
  const served = await load(model);
  assert.is(lines.length, 120);
  for (const { user, recommendations } of lines.map((line) => JSON.parse(line))) {
    assert.equal(recommendations, served.recommend({ user, k: 4 }));
  }
});

test('filters are flags, and unknown courses get a warning', () => {
  const flags = [
    '--where',
    'category=art,law',
    '--exclude',
    'c9',
    '--only',
    'c1,c2,c3,c9,c18',
    '--eligible-only',
  ];
  const { stdout, stderr } = kgtrail(
    'recommend',
    model,
    '--history',
    'c0, new',
    '--format',
    'jsonl',
    ...flags,
  );
  assert.equal(
    JSON.parse(stdout)
      .recommendations.map(({ course }) => course)
      .sort(),
    ['c1', 'c2'],
  );
  assert.match(stderr, /--history.*: new\n/);
});

test('explain says why not in a sentence, and plan prints what the library gives', async () => {
  const why = (course: string, ...flags: string[]): string =>
    output('explain', model, course, '--history', 'c2', ...flags);
  assert.match(
    why('c12', '--eligible-only'),
    /^Course 12 \[c12\] is not recommended for this history: it needs Course 8 \[c8\] first\./,
  );
  assert.match(
    why('c12', '--where', 'category=law', '--exclude', 'c3'),
    /it is left out by --where category\./,
  );
  assert.match(why('c6', '--only', 'c6'), /^Course 6 \[c6\] is number 1 for this history\./);
  assert.not.match(why('c6'), /[^\n\P{Cc}]/u);
  assert.match(
    why('c5', '--format', 'csv'),
    /blocked_by,missing,history_course,effect\r?\n,,c5,.*,retired,,c2,/,
  );

  const served = await load(model);
  const user = 'learner-3';
  const printed = (...args: string[]): unknown =>
    JSON.parse(output(...args, '--user', user, '--format', 'jsonl'));
  assert.equal(printed('explain', model, 'c12'), { user, ...served.explain('c12', { user }) });
  assert.equal(printed('plan', model, 'c12', '--steps', '1'), {
    user,
    recommendations: served.plan('c12', { user, steps: 1 }),
  });
  assert.match(
    output('plan', model, 'c12', '--history', ''),
    /^The way to Course 12 \[c12\] for this history\n +1 +Course 8/,
  );
});

test('names stay text in a spreadsheet and a terminal', () => {
  const args = ['similar', model, 'c0', '--only', 'c1,c2'];
  const csv = output(...args, '--format', 'csv');
  assert.match(csv, /,c1,"?'=1\+1/);
  assert.not.match((csv + output(...args)).replace(/\r?\n/g, ''), /\p{Cc}/u);
});

test('a closed pipe ends quietly', () => {
  const piped = ['-c', 'set -o pipefail; "$@" | head -c 1', 'bash', process.execPath, CLI];
  const { status, stderr } = spawnSync('bash', [...piped, 'recommend', model, '--all', '-k', '40']);
  assert.equal([status, String(stderr)], [0, '']);
});

test('training goes on when nobody reads its progress any more', () => {
  const out = join(folder, 'unwatched.model');
  const piped = ['-c', '"$@" 2>&1 | true', 'bash', process.execPath, CLI];
  spawnSync('bash', [...piped, 'train', data, '--method', 'star', '--set', 'epochs=2', '--out', out]);
  assert.ok(readFileSync(out).equals(readFileSync(model)));
});

test('update writes over the model that it reads', async () => {
  const [today, copy] = ['today', 'copy.model'].map((name) => join(folder, name));
  await writeData(today, school({ learners: 123 }));
  writeFileSync(copy, readFileSync(model));
  output('update', copy, today, '--out', copy);
  assert.is((await load(copy)).learners, 123);
});

test('update keeps to the columns that training chose, and tells of those that leave', async () => {
  const path = join(folder, 'chosen.model');
  const relations = async () => (await load(path)).share().vocabulary.relations.map(({ name }) => name);
  output('train', data, '--method', 'popular', '--ignore-columns', 'teacher', '--out', path);
  for (let updates = 0; updates < 2; updates++) output('update', path, data, '--out', path);
  assert.not.ok((await relations()).includes('teacher'));
  output('update', path, data, '--ignore-columns', '', '--out', path);
  assert.ok((await relations()).includes('teacher'));
  const { stderr } = kgtrail('update', path, data, '--ignore-columns', 'teacher', '--out', path);
  assert.match(stderr, /have left the model: teacher\./);
});

test('update refuses enrolments without their catalogue', () => {
  assertFails(['update', model, join(data, 'enrolments.csv'), '--out', model], /enrolments alone/);
});

test('update keeps the old file when the data looks like the changes alone, and forget needs no data', async () => {
  const [changes, path] = [join(folder, 'changes'), join(folder, 'changed.model')];
  await writeData(changes, school({ learners: 10 }));
  copyFileSync(model, path);
  assertFails(['update', path, changes, '--out', path], /would remove \d+ of .*--add.*--allow-removals/);
  assert.ok(readFileSync(path).equals(readFileSync(model)));
  assert.match(kgtrail('update', path, changes, '--add', '--out', path).stderr, /, 120 learners/);
  assert.match(
    kgtrail('forget', path, '--user', 'learner-1', '--user', 'learner-2', '--out', path).stderr,
    /, 118 learners/,
  );
  assert.match(kgtrail('update', path, changes, '--allow-removals', '--out', path).stderr, /, 10 learners/);
});

test('bad input gets one message, and the old model stays', () => {
  const before = readFileSync(model);
  const train = (source: string, ...rest: string[]) => ['train', source, '--out', model, ...rest];
  const file = (name: string, text: string) => (writeFileSync(join(folder, name), text), join(folder, name));
  mkdirSync(join(folder, 'bare'));
  assertFails(train(join(folder, 'bare')), /no enrolments\.csv/);
  assertFails(train(file('empty.csv', '')), /empty/);
  assertFails(train(file('columns.csv', 'user,colour\n1,red\n')), /course/);
  assertFails(train(data, '--methd', 'star'), /methd/);
  assertFails(train(data, '--config', file('config.json', '{')), /not valid JSON/);
  assertFails(train(data, '--method', 'star', '--set', 'learningRate=1e30'), /non-finite|learningRate/);
  assertFails(['train', data, '--out', join(data, 'enrolments.csv')], /looks like data/);
  assertFails(['train', data, '--out', join(folder, 'absent/model')], /Cannot write in .*absent/);
  assertFails(['recommend', model, '--user', '007'], /no learner "007"/);
  assertFails(['recommend', model], /--user ID/);
  assertFails(['recommend', file('cut.model', 'x'), '--all'], /not a kgtrail model/);
  assert.ok(readFileSync(model).equals(before));
});

test('a flag that is repeated, negated or given no number gets one message', () => {
  assertFails(['train', data, '--out', model, '--out', model], /--out is given more than once/);
  assertFails(['recommend', model, '--all', '--format', 'csv', '--format', 'jsonl'], /--format is given/);
  assertFails(['recommend', model, '--all', '-k', 'ten'], /-k takes a number/);
  assertFails(['recommend', model, '--all', '--no-only'], /Unknown argument.*no-only/);
  const { results } = JSON.parse(
    output('evaluate', data, '--method', 'popular', '--method', 'ease', '--json'),
  );
  assert.equal(
    results.map(({ method }) => method),
    ['popular', 'ease'],
  );
});

test('the data is not replaced, whatever it is called', () => {
  const [bare, link] = ['export', 'link'].map((name) => join(folder, name));
  writeFileSync(bare, 'user,course\na,b\n');
  symlinkSync(join(data, 'courses.csv'), link);
  assertFails(['train', bare, '--out', bare], /looks like data/);
  assertFails(['update', model, data, '--out', link], /looks like data/);
});

test('no output replaces a model by mistake, or spoils the data folder', () => {
  assertFails(['evaluate', data, '--method', 'popular', '--report', model], /is a model/);
  assertFails(['train', data, '--out', join(data, 'courses.json')], /pass for part of the data/);
});

test('a mistake in a flag or a JSON file is named once', () => {
  assertFails(['recommend', model, '--all', '-k', 'ten'], /takes a number\. See --help\.\n$/);
  const templates = join(folder, 'latin.json');
  writeFileSync(templates, '{"shared": "für {via}"}', 'latin1');
  assertFails(['recommend', model, '--all', '--templates', templates], /is not UTF-8/);
});

test('doctor reports the instruction set and CUDA', () => {
  const { simd, cuda } = JSON.parse(output('doctor', '--json'));
  assert.match(simd, /^(baseline|avx2|avx512)$/);
  assert.equal([typeof cuda.built, typeof cuda.devices], ['boolean', 'number']);
});

test('the demo says that it is synthetic, and gives reasons', () => {
  const shown = output('demo');
  assert.match(shown, /is not recommended for [^]*The way to /);
  assert.match(shown, /synthetic/);
  assert.match(shown, /For someone new, who took Python.*\n +1 .*\n +\w.*\.\n/);
});

test.run();
