import { READ_OPTIONS } from '../data/reader/options.js';
import { UPDATE_OPTIONS } from '../jobs/options.js';
import type { Model } from '../model/model.js';
import { command } from './command.js';
import { dataOptions } from './data-options.js';
import { flagsOf, optionsOf } from './flags.js';
import { checkOutput, outOption, saveModel } from './model-output.js';
import { warn } from './output/terminal.js';

function warnOfLosses(before: Model, today: Model): void {
  const [had, has] = [before, today].map((model) =>
    model.share().vocabulary.relations.map(({ name }) => name),
  );
  const lost = had.filter((name) => !has.includes(name));
  if (lost.length) warn(`These relations have left the model: ${lost.join(', ')}.`);
}

export const update = command({
  command: 'update <model> <data>',
  describe: "Bring a model up to today's data without retraining",
  builder: (yargs) =>
    yargs
      .positional('model', { type: 'string', demandOption: true })
      .positional('data', {
        type: 'string',
        demandOption: true,
        describe: "Today's whole data or, with --add, the changes",
      })
      .options({ ...outOption, ...flagsOf(UPDATE_OPTIONS), ...dataOptions }),
  async handler(args) {
    const { out } = args;
    const options = optionsOf(UPDATE_OPTIONS, args);
    const [{ update }, { load }, { withProgress }] = await Promise.all([
      import('../jobs/update.js'),
      import('../model/model.js'),
      import('./output/progress.js'),
    ]);
    await checkOutput(out, [args.data]);
    const model = await load(args.model, { threads: options.threads });
    const reading = { ...optionsOf(READ_OPTIONS, args, model.info.rules.options), onWarning: warn };
    const today = await withProgress((onProgress) =>
      update(model, args.data, { ...reading, ...options, onProgress }),
    );
    warnOfLosses(model, today);
    await saveModel(today, out);
  },
});
