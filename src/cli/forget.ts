import { JOB_OPTIONS } from '../jobs/options.js';
import { command } from './command.js';
import { flagsOf, optionsOf } from './flags.js';
import { checkOutput, outOption, saveModel } from './model-output.js';

export const forget = command({
  command: 'forget <model>',
  describe: 'Remove learners from a model',
  builder: (yargs) =>
    yargs.positional('model', { type: 'string', demandOption: true }).options({
      user: {
        type: 'string',
        array: true,
        demandOption: true,
        requiresArg: true,
        describe: 'A learner to remove; may be repeated',
      },
      ...outOption,
      ...flagsOf(JOB_OPTIONS),
    }),
  async handler(args) {
    const { threads } = optionsOf(JOB_OPTIONS, args);
    const [{ forget }, { load }, { withProgress }] = await Promise.all([
      import('../jobs/update.js'),
      import('../model/model.js'),
      import('./output/progress.js'),
    ]);
    await checkOutput(args.out, []);
    const model = await load(args.model, { threads });
    await saveModel(await withProgress((onProgress) => forget(model, args.user, { onProgress })), args.out);
  },
});
