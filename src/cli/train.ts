import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { DEFAULT_SEED } from '../methods/registry.js';
import { command } from './command.js';
import { dataOptions, readDataArgument } from './data-options.js';
import { checkOutput, outOption, saveModel } from './model-output.js';
import { backendOption, configOptions, methodOption, readConfig, threadsOption } from './options.js';
import { warn } from './output/terminal.js';

export const train = command({
  command: 'train <data>',
  describe: 'Train a model on a data folder or an enrolments file',
  builder: (yargs) =>
    yargs
      .positional('data', { type: 'string', demandOption: true })
      .options({
        ...outOption,
        ...methodOption,
        seed: { type: 'number', default: DEFAULT_SEED, requiresArg: true, describe: 'Same seed, same model' },
        ...configOptions,
        resume: { type: 'boolean', describe: 'Go on from where the same command was stopped' },
        'reason-learners': {
          type: 'number',
          requiresArg: true,
          describe: 'The fewest learners that a reason may rest on',
          defaultDescription: '3',
        },
        ...backendOption,
        ...threadsOption,
        ...dataOptions,
      })
      .epilogue('"kgtrail settings METHOD" lists the settings of a method.'),
  async handler(args) {
    const { out, method, seed, resume, backend, threads, reasonLearners } = args;
    const [{ train }, { parseConfig }, { withProgress }] = await Promise.all([
      import('../jobs/train.js'),
      import('../methods/config.js'),
      import('./output/progress.js'),
    ]);
    const config = await readConfig(args);
    if (args.config ?? args.set) await parseConfig(method, config);
    await checkOutput(out, [args.data, args.config]);
    const data = await readDataArgument(args.data, args);

    const checkpoint = `${out}.checkpoint`;
    if (resume && !existsSync(checkpoint))
      warn(`There is no ${checkpoint}, so training starts from the beginning.`);
    const interrupt = new AbortController();
    process.once('SIGINT', () => interrupt.abort());
    try {
      const options = { method, config, seed, backend, threads, reasonLearners, checkpoint, resume };
      const model = await withProgress((onProgress) =>
        train(data, { ...options, onProgress, signal: interrupt.signal }),
      );
      await saveModel(model, out);
      await rm(checkpoint, { force: true });
    } catch (error) {
      if (!interrupt.signal.aborted) throw error;
      warn('Stopped. Add --resume to the same command to go on.');
      process.exitCode = 130;
    }
  },
});
