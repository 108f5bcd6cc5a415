// What a save may replace, and who may read the result.
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commonAccess, widestMode } from '../../dist/core/access.js';
import { replaceFile } from '../../dist/core/files.js';
import { Graph } from '../../dist/engine/index.js';
import { importData, load, readData, train, update, writeData, Model } from '../../dist/index.js';
import { CheckpointFile, removeCheckpoint } from '../../dist/jobs/checkpoint.js';
import { fingerprintOf } from '../../dist/jobs/fingerprint.js';
import { fit } from '../../dist/jobs/fit.js';
import { school } from '../support/school.js';
import { assertRefused, kgtrail, scratchFolder } from '../support/scratch.js';

const scratch = scratchFolder();
const at = (...names: string[]) => join(scratch, ...names);
const modeOf = (path: string) => (statSync(path).mode & 0o777).toString(8);
const STRANGER = 54_321;
const asRoot = process.getuid?.() === 0 ? test : test.skip;
let made = 0;
const fresh = () => at(`file-${made++}`);

process.umask(0o022);
await writeData(at('data'), school({ learners: 30, courses: 20 }));
const modelOf = async (source: string) =>
  Model.open(await fit(await readData(source), { method: 'popular' }));
const model = await modelOf(at('data'));

function dataWith(name: string, mode: number, gid = -1): string {
  const folder = fresh();
  cpSync(at('data'), folder, { recursive: true });
  chownSync(join(folder, name), -1, gid);
  chmodSync(join(folder, name), mode);
  return folder;
}

async function savedMode(saved: Model | Promise<Model>): Promise<string> {
  const path = fresh();
  await (await saved).save(path);
  return modeOf(path);
}

test.after.each(() => void process.umask(0o022));

test('a save replaces only its own kind of file, or an empty one', async () => {
  const graph = Graph.fromEdges({ nodes: 2, heads: Uint32Array.of(0), tails: Uint32Array.of(1) });
  const [notes, modelFile, graphFile] = [fresh(), fresh(), fresh()];
  writeFileSync(notes, '# Notes');
  for (const path of [modelFile, graphFile]) writeFileSync(path, '');
  for (let twice = 0; twice < 2; twice++) await Promise.all([model.save(modelFile), graph.save(graphFile)]);
  for (const path of [notes, graphFile]) await assertRefused(() => model.save(path), /not a kgtrail model/);
  for (const path of [notes, modelFile]) {
    await assertRefused(() => graph.save(path), /not a kgtrail graph/);
    const data = await readData(at('data'));
    await assertRefused(() => train(data, { checkpoint: path }), /not a kgtrail checkpoint/);
    await removeCheckpoint(path);
  }
  assert.is(readFileSync(notes, 'utf8'), '# Notes');
  assert.is((await load(modelFile)).learners, 30);
});

test('so do the commands', () => {
  const [notes, report] = [at('notes.checkpoint'), at('report.html')];
  writeFileSync(notes, '<!doctype html>\n<title>Evaluation</title>');
  const evaluate = ['evaluate', at('data'), '--method', 'popular', '--report'];
  assert.match(kgtrail('train', at('data'), '--out', notes).stderr, /not a kgtrail model/);
  assert.match(kgtrail('train', at('data'), '--out', at('notes')).stderr, /not a kgtrail checkpoint/);
  assert.match(kgtrail(...evaluate, notes).stderr, /not a kgtrail report/);
  assert.equal([statSync(notes).size, existsSync(at('notes'))], [41, false]);
  for (let twice = 0; twice < 2; twice++) assert.is(kgtrail(...evaluate, report).status, 0);
});

test('a new model is no more open than any of its files, their folder or the umask', async () => {
  assert.is(await savedMode(model), '644');
  assert.is(await savedMode(modelOf(dataWith('courses.csv', 0o600))), '600');
  assert.is(await savedMode(modelOf(dataWith('enrolments.csv', 0o440))), '640');
  assert.is(await savedMode(modelOf(dataWith('.', 0o750))), '640');
  assert.is(await savedMode(modelOf(join(dataWith('.', 0o700), 'enrolments.csv'))), '600');
  process.umask(0o077);
  assert.is(await savedMode(model), '600');
});

test('an update is no more open than the old model or the new data, nor a copy than its original', async () => {
  const path = fresh();
  await model.save(path);
  assert.is(await savedMode(update(await load(path), await readData(dataWith('.', 0o750)))), '640');
  chmodSync(path, 0o600);
  assert.is(await savedMode(update(await load(path), await readData(at('data')))), '600');
  assert.is(await savedMode(load(path)), '600');
});

test('a checkpoint is as private as the data, whose fingerprint a chmod does not change', async () => {
  const [data, path] = [await readData(dataWith('enrolments.csv', 0o600)), fresh()];
  await new CheckpointFile(path, data, {}).write({ stages: {}, state: {} });
  assert.is(modeOf(path), '600');
  assert.is(fingerprintOf(data), fingerprintOf(await readData(at('data'))));
  await removeCheckpoint(path);
  assert.not(existsSync(path));
});

test('nobody gains a right that one of the sources denied them', () => {
  const source = fc.record({ gid: fc.nat(2), mode: fc.nat(0o777) });
  const property = fc.property(
    fc.array(source),
    fc.nat(2),
    fc.subarray([0, 1, 2]),
    (sources, gid, groups) => {
      const rights = (file: { gid: number; mode: number }) =>
        (file.mode >> (groups.includes(file.gid) ? 3 : 0)) & 0o7;
      const mode = widestMode(commonAccess(...sources.map(({ gid, mode }) => ({ [gid]: mode }))), gid);
      return sources.every((file) => (rights({ gid, mode }) & ~rights(file)) === 0);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a replaced file keeps its mode whatever the umask, and its temporary file is no more open', async () => {
  for (const [mode, umask] of [
    [0o664, 0o077],
    [0o600, 0],
  ]) {
    const folder = fresh();
    mkdirSync(folder);
    writeFileSync(join(folder, 'old'), 'old');
    chmodSync(join(folder, 'old'), mode);
    process.umask(umask);
    const modes = () => readdirSync(folder).map((name) => modeOf(join(folder, name)));
    await replaceFile(
      join(folder, 'old'),
      (function* () {
        yield modes().join();
      })(),
    );
    assert.is(readFileSync(join(folder, 'old'), 'utf8'), `${mode.toString(8)},${mode.toString(8)}`);
    assert.equal(modes(), [mode.toString(8)]);
  }
});

asRoot(
  "another group's rights do not pass to ours, and a replaced file keeps its owner and group",
  async () => {
    assert.is(await savedMode(modelOf(dataWith('enrolments.csv', 0o640, STRANGER))), '600');
    const path = fresh();
    await model.save(path);
    chownSync(path, STRANGER, STRANGER + 1);
    await model.save(path);
    assert.equal([statSync(path).uid, statSync(path).gid], [STRANGER, STRANGER + 1]);
  },
);

test('an imported folder is no more open than the export, and replaced files keep their mode', async () => {
  const [source, out] = [fresh(), fresh()];
  mkdirSync(source);
  writeFileSync(join(source, 'a.inter'), 'user_id:token\titem_id:token\nu\tc\n', { mode: 0o640 });
  await importData('recbole', source, { out });
  const file = join(out, 'enrolments.csv');
  assert.equal([modeOf(out), modeOf(file)], ['750', '640']);
  chmodSync(file, 0o600);
  await importData('recbole', source, { out, force: true });
  assert.equal([modeOf(file), readdirSync(out)], ['600', ['enrolments.csv']]);
});

test.run();
