import { TRAIN_OPTIONS } from '../jobs/options.js';
import { ADDRESS_OPTIONS } from '../server/options.js';
import { command } from './command.js';
import { flagsOf, optionsOf } from './flags.js';
import { explanationTable, planTable } from './output/advice.js';
import { formatAnswers } from './output/lists.js';
import { print } from './output/terminal.js';
import { runServer } from './serve.js';

const LEARNERS = ['U_1', 'U_2'];
const NEWCOMER = ['PY101', 'PY102'];
const GOAL = 'ML105';
const OPTIONS = { method: TRAIN_OPTIONS.method, ...ADDRESS_OPTIONS, threads: TRAIN_OPTIONS.threads };

export const demo = command({
  command: 'demo',
  describe: 'Train on a built-in synthetic catalogue and show explained recommendations',
  builder: (yargs) =>
    yargs.options({
      save: {
        type: 'string',
        requiresArg: true,
        describe: 'Also write the catalogue to this new data folder',
      },
      force: { type: 'boolean', implies: 'save', describe: 'Replace the data files that the folder has' },
      serve: { type: 'boolean', describe: 'Then serve the model, with the explorer page' },
      ...flagsOf(OPTIONS),
    }),
  async handler({ save, force, serve, ...args }) {
    const { method, host, port, threads } = optionsOf(OPTIONS, args);
    const [{ readData, train }, { demoCatalogue }, { writeData }, { withProgress }] = await Promise.all([
      import('../index.js'),
      import('../data/synthetic/demo.js'),
      import('../data/write.js'),
      import('./output/progress.js'),
    ]);
    const rows = demoCatalogue();
    if (save) await writeData(save, rows, { force });
    const data = await readData(rows);
    const model = await withProgress((onProgress) => train(data, { method, threads, onProgress }));
    await print(
      `\n${model.info.method} on a synthetic catalogue: all ${model.courses} courses, their teachers and the ${model.learners.toLocaleString('en')} learners are made up.\n\n`,
    );

    const names = new Map(rows.courses.map(({ course, name }) => [course, name]));
    const show = (who: string, history: string[], user?: string): Promise<void> => {
      const recommendations = model.recommend({ ...(user ? { user } : { history }), k: 3 });
      const title = `${who}, who took ${history.map((course) => names.get(course)).join(', ')}`;
      return print(formatAnswers([{ user: title, recommendations }], 'table'));
    };
    for (const user of LEARNERS) {
      const history = rows.enrolments.filter((row) => row.user === user).map(({ course }) => course);
      await show(user, history, user);
    }
    await show('someone new', NEWCOMER);
    const query = { history: NEWCOMER, eligibleOnly: true, reasons: 1 };
    await print(explanationTable(model, model.explain(GOAL, query), query));
    await print(planTable(model.plan(GOAL, { history: NEWCOMER, steps: 1, reasons: 1 })));
    if (serve) await runServer({ model, host, port });
  },
});
