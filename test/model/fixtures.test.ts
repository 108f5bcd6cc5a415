// Models saved by earlier releases must open, and give each course the same score.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { load, type Recommendation } from '../../dist/index.js';
import { updateModel } from '../../dist/jobs/fit.js';
import { METHOD_NAMES } from '../../dist/methods/registry.js';
import { assertClose, onEachSimdLevel } from '../support/numbers.js';
import { ROOT } from '../support/scratch.js';
import { settingsPage } from '../support/settings-page.js';
import { smallData } from '../support/small-models.js';

const folder = join(ROOT, 'test/fixtures');
const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.model'),
);

const scores = (list: Recommendation[]) =>
  list.toSorted((a, b) => a.course.localeCompare(b.course)).map(({ score }) => score);

test('every method has a fixture and its settings in the manual (npm run generate -- --fixtures)', async () => {
  assert.equal(
    METHOD_NAMES.filter((method) => !files.some((file) => basename(file, '.model') === method)),
    [],
  );
  assert.fixture(readFileSync(join(ROOT, 'docs/settings.md'), 'utf8'), await settingsPage());
});

for (const file of files) {
  test(`${file} gives its scores, and can be updated`, async () => {
    const lines = readFileSync(join(folder, file.replace(/model$/, 'jsonl')), 'utf8')
      .trimEnd()
      .split('\n');
    await onEachSimdLevel(async () => {
      const model = await load(join(folder, file));
      for (const { query, list } of lines.map((line) => JSON.parse(line))) {
        const only = list.map(({ course }: Recommendation) => course);
        assertClose(scores(model.recommend({ ...query, only })), scores(list), 1e-3);
        // Lists have since come to leave out the prerequisites of what was taken.
        const offered = model.recommend({ ...query, k: model.courses });
        assert.is(model.recommend(query).length, Math.min(list.length, offered.length));
      }
      assert.is((await updateModel(model.share(), smallData)).info.method, model.info.method);
    });
  });
}

test.run();
