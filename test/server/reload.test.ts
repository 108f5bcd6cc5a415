import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fastify } from 'fastify';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { writeModel } from '../../dist/model/stored.js';
import { LiveModel } from '../../dist/server/live-model.js';
import { until } from '../support/processes.js';
import { assertRefused, ROOT, scratchFolder } from '../support/scratch.js';
import { oddModel } from '../support/served.js';

const folder = scratchFolder();
const at = (name: string) => join(folder, name);
for (const method of ['popular', 'rp3beta']) await (await oddModel(method)).save(at(method));

async function watch(name: string, onModelClosed?: () => void) {
  const log: string[] = [];
  copyFileSync(at('popular'), at(name));
  const logger = { stream: { write: (line: string) => log.push(line) } };
  const live = await LiveModel.open(at(name), {}, fastify({ logger }).log, onModelClosed);
  return { live, log, serves: (method: string) => until(() => live.newest.model.info.method === method) };
}

test('it follows a rename, a rewrite and a swapped link', async () => {
  const { live, serves } = await watch('a');
  copyFileSync(at('rp3beta'), at('next'));
  renameSync(at('next'), at('a'));
  await serves('rp3beta');
  writeFileSync(at('a'), readFileSync(at('popular')));
  await serves('popular');
  for (const method of ['rp3beta', 'popular']) {
    symlinkSync(at(method), at('next'));
    renameSync(at('next'), at('a'));
    await serves(method);
  }
  assert.equal(live.reloads, { loaded: 4, failed: 0 });
  live.close();
});

test('the old model closes after its last request', async () => {
  const { live, serves } = await watch('b');
  const old = await live.use(async ({ model }) => {
    copyFileSync(at('rp3beta'), at('b'));
    await serves('rp3beta');
    assert.is(model.recommend({ history: [] }).length, 10);
    return model;
  });
  await assertRefused(() => old.recommend({ history: [] }), /closed/);
  live.close();
  await assertRefused(() => live.newest.model.recommend({ history: [] }), /closed/);
});

test("the old model's memory can be collected once it is closed", async () => {
  const { live, serves } = await watch('d', () => globalThis.gc?.());
  let freed = false;
  const registry = new FinalizationRegistry(() => (freed = true));
  const enrol = (): void => registry.register(live.newest.model.share().catalogue.histories.values.buffer, 0);
  enrol();
  copyFileSync(at('rp3beta'), at('d'));
  await serves('rp3beta');
  await until(() => freed && registry);
  live.close();
});

test('large models do not pile up, though nobody forces a collection', async () => {
  const stored = (await oddModel('popular')).share();
  await writeModel(at('large'), {
    ...stored,
    tensors: { ...stored.tensors, unused: new Uint8Array(2 ** 26) },
  });
  const live = await LiveModel.open(at('large'), {}, fastify().log);
  let freed = 0;
  const registry = new FinalizationRegistry(() => freed++);
  for (let reloads = 0; reloads < 6; reloads++) {
    registry.register(live.newest.model, 0);
    utimesSync(at('large'), reloads, reloads);
    await until(() => live.reloads.loaded > reloads);
  }
  assert.ok(freed >= 3, `${freed}`);
  live.close();
});

test("the plugin leaves its application's garbage collector alone", () => {
  copyFileSync(at('popular'), at('e'));
  const code = `
    import { copyFileSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    import { runInNewContext } from 'node:vm';
    import { fastify } from 'fastify';
    import { kgtrail } from 'kgtrail/server';
    const [model, next] = process.argv.slice(1);
    let closed = false;
    await fastify().register(kgtrail, { model, onModelClosed: () => (closed = true) });
    copyFileSync(next, model);
    while (!closed) await sleep(10);
    console.log(runInNewContext('typeof gc'));`;
  const args = ['--input-type=module', '-e', code, at('e'), at('rp3beta')];
  assert.is(execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' }), 'undefined\n');
});

test('a damaged or missing replacement is logged once, and the old model goes on', async () => {
  const { live, log, serves } = await watch('c');
  const bytes = readFileSync(at('rp3beta'));
  bytes[bytes.length - 9] ^= 1;
  writeFileSync(at('c'), bytes);
  await until(() => live.reloads.failed === 1);
  rmSync(at('c'));
  await until(() => live.reloads.failed === 2);
  assert.is(live.newest.model.recommend({ history: [] }).length, 10);
  copyFileSync(at('rp3beta'), at('c'));
  await serves('rp3beta');
  assert.equal(
    log.map((line) => line.match(/checksum|no such file|Switched/)?.[0]),
    ['checksum', 'no such file', 'Switched'],
  );
  live.close();
});

test.run();
