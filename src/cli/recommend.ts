import { InputError } from '../core/errors.js';
import { sharedFile } from '../jobs/queue/shared-file.js';
import { command } from './command.js';
import { formatAll, formatAnswers } from './output/lists.js';
import { print } from './output/terminal.js';
import {
  courseIds,
  idList,
  loadModel,
  queryOptions,
  readLoadOptions,
  readQueryOptions,
} from './query-options.js';
import { printShards, queueOption, withQueue } from './queue.js';

export const recommend = command({
  command: 'recommend <model>',
  describe: 'Recommend courses, with reasons',
  builder: (yargs) =>
    yargs.positional('model', { type: 'string', demandOption: true }).options({
      user: { type: 'string', requiresArg: true, describe: 'A learner that the model knows' },
      history: { ...idList, describe: 'The courses of someone new, oldest first: ID,ID' },
      all: { type: 'boolean', conflicts: ['user', 'history'], describe: 'Every learner' },
      ...queryOptions,
      ...queueOption,
    }),
  async handler(args) {
    const { user, all, format, queue } = args;
    if (!all && user === undefined && !args.history) {
      throw new InputError('Say for whom: --user ID, --history ID,ID or --all.');
    }
    if (queue !== undefined && !all) throw new InputError('--queue is for --all. One list needs no workers.');
    const model = await loadModel(args);
    const options = readQueryOptions(model, args);
    if (queue !== undefined) {
      model.recommend({ ...options, history: [] }); // a mistake in the options shows now, not on a worker
      const task = {
        model: sharedFile(args.model, await readLoadOptions(args), model.share()),
        options,
        format,
      };
      return withQueue(queue, (workers) => printShards(workers, task, model.learners));
    }
    if (all) {
      for await (const text of formatAll(model, options, format)) await print(text);
      return;
    }
    const history = args.history && courseIds(model, 'history', args.history);
    const recommendations = model.recommend({ ...options, user, history });
    await print(formatAnswers([{ user: user ?? null, recommendations }], format));
  },
});
