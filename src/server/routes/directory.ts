// Looking things up in the model, without recommending.
import type { FastifyInstance } from 'fastify';
import type { Directory } from '../../model/directory.js';
import type { Dispatcher } from '../dispatcher.js';
import type { LiveModel } from '../live-model.js';
import { count, course, idInPath, listOf, record, responses, search, text, type Search } from '../schemas.js';

type ById = { Params: { id: string } };
type Browse = (field: string, find: (directory: Directory) => Promise<unknown>) => Promise<object>;

function browser(live: LiveModel, dispatcher: Dispatcher): Browse {
  return (field, find) =>
    dispatcher.search(() =>
      live.use(async ({ model, directory }) => ({ model: model.id, [field]: await find(directory) })),
    );
}

export function catalogueRoutes(app: FastifyInstance, live: LiveModel, dispatcher: Dispatcher): void {
  const browse = browser(live, dispatcher);

  const model = record({
    id: text,
    method: text,
    numericColumns: listOf(text, 'The columns that `where` takes a range of.'),
    learners: count,
    courses: count,
    ordered: { type: 'boolean' },
    loadedAt: text,
  });
  app.get(
    '/v1/model',
    { schema: { summary: 'Describe the model in service', response: responses(model) } },
    () =>
      live.use(({ model, directory, loadedAt }) => ({ model: model.id, ...directory.summary(), loadedAt })),
  );

  const courses = responses(record({ courses: listOf(course) }));
  app.get<Search>(
    '/v1/courses',
    { schema: { summary: 'Search courses by name or id', querystring: search, response: courses } },
    ({ query: { q, limit } }) => browse('courses', (all) => all.findCourses(q, limit)),
  );

  const columns = responses(record({ columns: listOf(text) }));
  app.get(
    '/v1/columns',
    { schema: { summary: 'List the columns that `where` can name', response: columns } },
    () => browse('columns', (all) => all.columns()),
  );

  const values = responses(record({ values: listOf(record({ value: text, name: text, courses: count })) }));
  app.get<Search & ById>(
    '/v1/columns/:id/values',
    {
      schema: {
        summary: "Search a column's values",
        params: idInPath,
        querystring: search,
        response: values,
      },
    },
    ({ params: { id }, query: { q, limit } }) => browse('values', (all) => all.findValues(id, q, limit)),
  );
}

/** They show who the learners are and what each took, so they exist only with the explorer. */
export function learnerRoutes(app: FastifyInstance, live: LiveModel, dispatcher: Dispatcher): void {
  const browse = browser(live, dispatcher);

  const users = responses(record({ users: listOf(record({ user: text, courses: count })) }));
  app.get<Search>(
    '/v1/users',
    { schema: { summary: 'Search learners by id', querystring: search, response: users } },
    ({ query: { q, limit } }) => browse('users', (all) => all.findLearners(q, limit)),
  );

  const history = responses(record({ history: listOf(course) }));
  app.get<ById>(
    '/v1/users/:id/history',
    { schema: { summary: "List a learner's courses, oldest first", params: idInPath, response: history } },
    ({ params: { id } }) => browse('history', async (all) => all.history(id)),
  );
}
