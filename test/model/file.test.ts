import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { writeTensorFile } from '../../dist/core/safetensors.js';
import { load, Model, readData } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';
import { school } from '../support/school.js';
import { assertRefused, ROOT, scratchFolder } from '../support/scratch.js';

const folder = scratchFolder();
const path = join(folder, 'whole.model');
const model = await Model.open(
  await fit(await readData(school()), { method: 'star', config: { epochs: 1 } }),
);
await model.save(path);
const whole = readFileSync(path);

function loadBytes(bytes: Uint8Array | string): Promise<Model> {
  writeFileSync(join(folder, 'bad.model'), bytes);
  return load(join(folder, 'bad.model'));
}

const script = (code: string) => ['--input-type=module', '-e', `import { load } from 'kgtrail'; ${code}`];

test('a new process gives the same lists', () => {
  const code = `console.log(JSON.stringify((await load(process.argv[1])).recommend({ user: 'learner-3' })))`;
  const output = execFileSync(process.execPath, [...script(code), path], { cwd: ROOT, encoding: 'utf8' });
  assert.equal(JSON.parse(output), model.recommend({ user: 'learner-3' }));
});

test('is a safetensors file whose arrays are aligned and end to end', () => {
  const start = 8 + Number(whole.readBigUInt64LE());
  const { __metadata__, ...entries } = JSON.parse(whole.toString('utf8', 8, start));
  assert.ok(Object.values(__metadata__).every((value) => typeof value === 'string'));
  let end = start;
  for (const { dtype, shape } of Object.values(entries)) {
    const width = Number(dtype.slice(1)) / 8;
    assert.is(end % width, 0);
    end += shape[0] * width;
  }
  assert.is(end, whole.length);
});

test('any cut or altered byte is refused in words', async () => {
  const place = fc.oneof(fc.nat(4000), fc.nat(whole.length - 1));
  const property = fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), async (at, flip) => {
    await assertRefused(() => loadBytes(whole.subarray(0, at)), /cut short|not a kgtrail model/);
    const altered = Buffer.from(whole);
    altered[at] ^= flip;
    await assertRefused(() => loadBytes(altered), /damaged|Upgrade/);
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test('other files are refused for what they are', async () => {
  await assertRefused(() => loadBytes(''), /it is empty/);
  await assertRefused(() => loadBytes('user,course\n1,2\n'), /not a kgtrail model/);
  await assertRefused(() => loadBytes(Buffer.concat([whole, Buffer.from('x')])), /past its end/);
  await assertRefused(() => load(join(folder, 'absent')), /Cannot read the model .*absent: no such file/);
  await assertRefused(() => load(folder), /directory/);
});

test('a newer format asks for an upgrade', async () => {
  await writeTensorFile(
    join(folder, 'new.model'),
    { kind: 'model', version: 99 },
    { metadata: {}, tensors: {} },
  );
  await assertRefused(() => load(join(folder, 'new.model')), /format 99.*Upgrade kgtrail/);
});

test('a save that runs out of room leaves the old model whole, and nothing else', () => {
  const before = readdirSync(folder);
  const code = `process.on('SIGXFSZ', () => {}); await (await load(process.argv[1])).save(process.argv[1])`;
  const limited = ['-c', 'ulimit -f 8 && exec "$@"', 'sh', process.execPath, ...script(code), path];
  assert.match(spawnSync('sh', limited, { cwd: ROOT, encoding: 'utf8' }).stderr, /Cannot write .*too large/);
  assert.ok(readFileSync(path).equals(whole));
  assert.equal(readdirSync(folder), before);
});

test('a private model stays private when it is replaced', async () => {
  chmodSync(path, 0o600);
  await model.save(path);
  assert.is(statSync(path).mode & 0o777, 0o600);
});

test.run();
