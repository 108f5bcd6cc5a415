import { READ_OPTIONS } from '../data/reader/options.js';
import { command } from './command.js';
import { dataOptions } from './data-options.js';
import { optionsOf } from './flags.js';
import { print, warn } from './output/terminal.js';

export const inspect = command({
  command: 'inspect <data>',
  describe: 'Show what is understood of a data folder or an enrolments file',
  builder: (yargs) =>
    yargs
      .positional('data', { type: 'string', demandOption: true })
      .options({ json: { type: 'boolean', describe: 'Print JSON' }, ...dataOptions }),
  async handler(args) {
    const [{ inspect }, { formatInspection }] = await Promise.all([
      import('../data/inspect.js'),
      import('./output/reading.js'),
    ]);
    const report = await inspect(args.data, { ...optionsOf(READ_OPTIONS, args), onWarning: warn });
    await print(args.json ? `${JSON.stringify(report)}\n` : formatInspection(report));
  },
});
