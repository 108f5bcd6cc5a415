import { LIST_OPTIONS } from '../model/query-options.js';
import { command } from './command.js';
import { flagsOf } from './flags.js';
import { formatAnswers } from './output/lists.js';
import { print } from './output/terminal.js';
import { explainEmpty, listFlags, loadModel, readQuery } from './query-options.js';

export const similar = command({
  command: 'similar <model> <course>',
  describe: 'List the courses that go with one, with reasons',
  builder: (yargs) =>
    yargs
      .positional('model', { type: 'string', demandOption: true })
      .positional('course', { type: 'string', demandOption: true })
      .options({ ...flagsOf(LIST_OPTIONS), ...listFlags }),
  async handler(args) {
    const { course, format } = args;
    const model = await loadModel(args);
    const options = readQuery(model, LIST_OPTIONS, args);
    const recommendations = model.similar(course, options);
    await print(formatAnswers([{ course, recommendations }], format, options));
    if (recommendations.length === 0) explainEmpty(model, { ...options, history: [course] });
  },
});
