import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Model, readData, train, update } from '../../dist/index.js';
import { school } from '../support/school.js';
import { smallModel } from '../support/small-models.js';
import { assertRefused, scratchFolder } from '../support/scratch.js';

const folder = scratchFolder();
const data = await readData(school());
const star = { method: 'star', config: { epochs: 40 } };

async function bytesOf(model: Model): Promise<Buffer> {
  await model.save(join(folder, 'model'));
  return readFileSync(join(folder, 'model'));
}

test('reports progress with the loss and the reward, while the event loop runs', async () => {
  const seen = [];
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await train(data, { ...star, onProgress: (progress) => seen.push(progress) });
  clearInterval(timer);
  const { done, total, metrics } = seen.at(-1);
  assert.is(done, total);
  assert.ok(Number.isFinite(metrics.loss) && Number.isFinite(metrics.reward));
  assert.ok(turns > 1);
});

test('a cancelled training resumes to the file of an unbroken one, and only with the same settings', async () => {
  const checkpoint = join(folder, 'checkpoint');
  const cancel = new AbortController();
  const onProgress = ({ metrics }) =>
    metrics?.reward !== undefined && existsSync(checkpoint) && cancel.abort();
  const options = { ...star, checkpoint, checkpointSeconds: 0 };
  const stopped = await train(data, { ...options, onProgress, signal: cancel.signal }).catch(
    (error) => error,
  );
  assert.is(stopped.name, 'AbortError');

  await assertRefused(
    () => train(data, { ...options, resume: true, seed: 1 }),
    /other data, settings or seed/,
  );
  const rows = school();
  rows.courses[0].retired = 'true';
  const changed = await readData(rows);
  await assertRefused(() => train(changed, { ...options, resume: true }), /other data/);
  const resumed = await bytesOf(await train(data, { ...star, checkpoint, resume: true }));
  assert.ok(resumed.equals(await bytesOf(await train(data, star))));
  assert.not.ok(resumed.equals(await bytesOf(await train(data, { ...star, seed: 1 }))));
});

test('a throw in onProgress ends the training', async () => {
  const fault = new Error('mine');
  const onProgress = () => {
    throw fault;
  };
  assert.is(await train(data, { ...star, onProgress }).catch((error) => error), fault);
});

test('an update leaves the old model as it was', async () => {
  const model = await train(data, { method: 'popular' });
  const updated = await update(model, await readData(school({ learners: 125 })));
  assert.equal([model.learners, updated.learners], [120, 125]);
});

test('an update keeps the wording that the model was opened with', async () => {
  const trained = await train(data, { method: 'popular' });
  const model = await Model.open(trained.share(), { templates: { popular: 'Beliebt.' } });
  assert.is((await update(model, data)).recommend({ history: [] })[0].reasons[0].text, 'Beliebt.');
});

test('networks are not updated with data that has gained or lost its order', async () => {
  for (const method of ['trail', 'hhcor']) {
    const model = await Model.open(await smallModel(method));
    const today = await readData(school({ learners: 60, courses: 20, ordered: false }));
    await assertRefused(() => update(model, today), /a time or position column/);
  }
});

test('bad options are refused by name', async () => {
  await assertRefused(() => train(data, { method: 'stars' }), /no method "stars"/);
  await assertRefused(() => train(data, { method: 'star', config: { epoch: 1 } }), /"epoch"/);
  await assertRefused(() => train(data, { method: 'star', config: { epochs: -1 } }), /setting epochs/);
  await assertRefused(() => train(data, { sead: 1 }), /no option "sead"/);
  await assertRefused(() => train(data, { threads: 0 }), /for threads/);
  await assertRefused(() => train(data, { onProgress: true }), /function for onProgress/);
  await assertRefused(() => train(data, { signal: new AbortController() }), /AbortSignal for signal/);
  await assertRefused(() => train(data, { checkpoint: true }), /path for checkpoint/);
  await assertRefused(() => train('my-data'), /readData/);
});

test.run();
