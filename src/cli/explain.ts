import { command } from './command.js';
import { formatExplanation } from './output/advice.js';
import { print } from './output/terminal.js';
import { listFlags, loadQuestion, queryFlags } from './query-options.js';

export const explain = command({
  command: 'explain <model> <course>',
  describe: 'Say why a course is recommended, or why it is not',
  builder: (yargs) =>
    yargs
      .positional('model', { type: 'string', demandOption: true })
      .positional('course', { type: 'string', demandOption: true })
      .options({ ...queryFlags, ...listFlags }),
  async handler(args) {
    const { model, query } = await loadQuestion(args);
    await print(formatExplanation(model, model.explain(args.course, query), query, args.format));
  },
});
