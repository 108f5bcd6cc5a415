// Rewrites docs/settings.md, and with --fixtures freezes today's model format: a file for each method that has none.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Model } from '../dist/index.js';
import { METHOD_NAMES } from '../dist/methods/registry.js';
import { MODEL_FORMAT } from '../dist/model/stored.js';
import { ROOT } from './support/scratch.js';
import { settingsPage } from './support/settings-page.js';
import { SMALL_QUERIES, smallModel } from './support/small-models.js';

writeFileSync(join(ROOT, 'docs/settings.md'), await settingsPage());
if (!process.argv.includes('--fixtures')) process.exit();

const folder = join(ROOT, `test/fixtures/models-${MODEL_FORMAT.version}`);
mkdirSync(folder, { recursive: true });
for (const method of METHOD_NAMES) {
  const path = join(folder, `${method}.model`);
  if (existsSync(path)) continue; // later versions must open it as it is
  const model = await Model.open(await smallModel(method));
  await model.save(path);
  const answers = SMALL_QUERIES.map((query) => JSON.stringify({ query, list: model.recommend(query) }));
  writeFileSync(join(folder, `${method}.jsonl`), `${answers.join('\n')}\n`);
}
