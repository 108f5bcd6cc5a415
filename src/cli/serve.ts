import type { Templates } from '../model/templates.js';
import { ADDRESS_OPTIONS, PLUGIN_OPTIONS } from '../server/options.js';
import type { ServeOptions } from '../server/serve.js';
import { command } from './command.js';
import { flagsOf, optionsOf } from './flags.js';
import { readJsonObject, templatesOption } from './options.js';
import { print } from './output/terminal.js';
import { untilStopped } from './signals.js';

const OPTIONS = { ...ADDRESS_OPTIONS, ...PLUGIN_OPTIONS };

export async function runServer(options: Omit<ServeOptions, 'token'>): Promise<void> {
  const { serve } = await import('../server/serve.js');
  // A secret read from a file often ends in a line break, which no header could hold.
  const server = await serve({ ...options, token: process.env.KGTRAIL_TOKEN?.trim() || undefined });
  const stopped = untilStopped();
  await print(`Serving at ${server.url}\n`);
  await stopped;
  await server.drain();
}

export const serve = command({
  command: 'serve <model>',
  describe: 'Serve a model over HTTP, with a page to explore it',
  builder: (yargs) =>
    yargs
      .positional('model', { type: 'string', demandOption: true, describe: 'Reloaded whenever it changes' })
      .options({
        ...flagsOf(OPTIONS),
        'no-explorer': { type: 'boolean', describe: 'Leave out the page, and the routes that list learners' },
        ...templatesOption,
      }),
  async handler({ model, noExplorer, ...args }) {
    const templates = (await readJsonObject(args.templates)) as Templates;
    await runServer({ ...optionsOf(OPTIONS, args), model, explorer: !noExplorer, templates });
  },
});
