// A signal during a save leaves nothing behind, and the program ends as it would have without kgtrail.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ROOT, scratchFolder } from '../support/scratch.js';

/** Each raises the signal itself, halfway. */
const SAVES = {
  file: `const { replaceFile } = await import('${join(ROOT, 'dist/core/files.js')}');
    await replaceFile('out', (async function* () {
      yield 'half';
      process.kill(process.pid, signal);
      for (let i = 0; i < 50; i++) yield 'more';
    })());`,
  folder: `const { writeData } = await import('${join(ROOT, 'dist/data/write.js')}');
    await writeData('out', { enrolments: (function* () {
      for (let user = 0; ; user++) {
        if (user === 20_000) process.kill(process.pid, signal);
        yield { user, course: 1 };
      }
    })() });`,
};

function outcome(save: keyof typeof SAVES, signal: string, setup = ''): unknown[] {
  const cwd = scratchFolder();
  const code = `const signal = '${signal}'; ${setup}; ${SAVES[save]}; console.log(process.listenerCount(signal))`;
  const run = spawnSync(process.execPath, ['--input-type=module', '-e', code], { cwd, encoding: 'utf8' });
  return [run.signal ?? run.status, run.stdout + run.stderr, readdirSync(cwd)];
}

test('a program with no handler dies of the signal', () => {
  for (const signal of ['SIGINT', 'SIGTERM']) {
    for (const save of ['file', 'folder'] as const) assert.equal(outcome(save, signal), [signal, '', []]);
  }
});

test('a handler that lets the program go on is called once, and the save ends', () => {
  const handler = `(signal, () => console.log('heard'))`;
  assert.equal(outcome('file', 'SIGINT', `process.on${handler}`), [0, 'heard\n1\n', ['out']]);
  assert.equal(outcome('file', 'SIGINT', `process.once${handler}`), [0, 'heard\n0\n', ['out']]);
});

test('a handler may exit, or raise the signal again if it finds itself alone', () => {
  assert.equal(outcome('folder', 'SIGTERM', 'process.on(signal, () => process.exit(7))'), [7, '', []]);
  const polite = `process.on(signal, function self() {
    if (process.listenerCount(signal) === 1) process.off(signal, self).kill(process.pid, signal);
  })`;
  assert.equal(outcome('file', 'SIGTERM', polite), ['SIGTERM', '', []]);
});

test.run();
