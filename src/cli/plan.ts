import { PLAN_OPTIONS } from '../model/plan.js';
import { command } from './command.js';
import { flagsOf, optionsOf } from './flags.js';
import { planTable } from './output/advice.js';
import { formatAnswers } from './output/lists.js';
import { print } from './output/terminal.js';
import { listFlags, loadQuestion, queryFlags } from './query-options.js';

export const plan = command({
  command: 'plan <model> <goal>',
  describe: 'List the courses to take, in order, to reach a goal',
  builder: (yargs) =>
    yargs
      .positional('model', { type: 'string', demandOption: true })
      .positional('goal', { type: 'string', demandOption: true })
      .options({ ...flagsOf(PLAN_OPTIONS), ...queryFlags, ...listFlags }),
  async handler(args) {
    const { goal, format } = args;
    const options = optionsOf(PLAN_OPTIONS, args);
    const { model, query } = await loadQuestion(args);
    const recommendations = model.plan(goal, { ...query, ...options });
    const { user = null, boost } = query;
    await print(
      format === 'table'
        ? planTable(recommendations, query.user)
        : formatAnswers([{ user, recommendations }], format, { boost }),
    );
  },
});
