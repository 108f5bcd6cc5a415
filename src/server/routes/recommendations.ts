import type { FastifyInstance, FastifyReply } from 'fastify';
import { formatCount } from '../../data/limits.js';
import { InputError } from '../../core/errors.js';
import { splitIds } from '../../model/id-lists.js';
import type { Model } from '../../model/model.js';
import { UnknownIdError, type Query, type QueryOptions } from '../../model/queries.js';
import type { Backlog } from '../backlog.js';
import { checkQuery, type Checked, type Dispatcher } from '../dispatcher.js';
import { problemOf } from '../errors.js';
import { HTTP_LIMITS } from '../limits.js';
import type { LiveModel } from '../live-model.js';
import * as schemas from '../schemas.js';

interface ById {
  Params: { id: string };
  Querystring: Record<string, unknown>;
}

const JSON_TYPE = 'application/json; charset=utf-8';

type Listed = string | string[];

/** `where.level=a&where.level=b`, like `where.level=a,b`, stands for `where: { level: ['a', 'b'] }`. */
function readOptions(model: Model, parameters: Record<string, unknown>): QueryOptions {
  const options: Record<string, unknown> = {};
  const columns: [string, string[]][] = [];
  for (const name in parameters) {
    const ids = (isKnown: (id: string) => boolean): string[] =>
      [parameters[name] as Listed].flat().flatMap((list) => splitIds(list, isKnown));
    if (name.startsWith(schemas.WHERE_PREFIX)) {
      const column = name.slice(schemas.WHERE_PREFIX.length);
      columns.push([column, ids((id) => model.hasValue(column, id))]);
    } else {
      const isList = name === 'only' || name === 'exclude';
      options[name] = isList ? ids((id) => model.hasCourse(id)) : parameters[name];
    }
  }
  if (columns.length > 0) options.where = Object.fromEntries(columns);
  return options;
}

function answerOf(model: Model, { history }: Query, list: string): string {
  const unknown = history?.filter((id) => !model.hasCourse(id));
  const skipped = unknown?.length ? `,"unknownCourses":${JSON.stringify([...new Set(unknown)])}` : '';
  return `{"recommendations":${list}${skipped}}`;
}

function tooMuch(limit: number, what: string): InputError {
  return new InputError(`queries asks for more than ${formatCount(limit)} ${what}. Split the batch.`);
}

/** An unknown learner is that query's answer. Any other fault is the caller's bug, and fails the batch. */
function checkBatch(
  model: Model,
  queries: Query[],
): { known: Checked[]; places: number[]; answers: Buffer[] } {
  const known: Checked[] = [];
  const places: number[] = [];
  const answers: Buffer[] = [];
  for (const [place, query] of queries.entries()) {
    try {
      known.push(checkQuery(model, query));
      places.push(place);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error instanceof UnknownIdError)) throw new InputError(`queries[${place}]: ${error.message}`);
      answers[place] = Buffer.from(JSON.stringify(problemOf(error)));
    }
  }
  const results = known.reduce((sum, { k }) => sum + k, 0);
  if (results > HTTP_LIMITS.batchResults) throw tooMuch(HTTP_LIMITS.batchResults, 'results in all');
  return { known, places, answers };
}

async function answerBatch(
  model: Model,
  dispatcher: Dispatcher,
  queries: Query[],
  reserve: (bytes: number) => void,
): Promise<Buffer> {
  const { known, places, answers } = checkBatch(model, queries);
  let done = 0;
  let bytes = 0;
  await dispatcher.many(model, known, (list) => {
    const answer = Buffer.from(answerOf(model, known[done].query, list));
    answers[places[done++]] = answer;
    bytes += answer.length;
    if (bytes > HTTP_LIMITS.answerBytes) throw tooMuch(HTTP_LIMITS.answerBytes, 'bytes of answers');
    reserve(bytes);
  });
  const [open, comma, close] = ['{"results":[', ',', ']}'].map((part) => Buffer.from(part));
  return Buffer.concat([open, ...answers.flatMap((answer) => [comma, answer]).slice(1), close]);
}

export function recommendationRoutes(
  app: FastifyInstance,
  live: LiveModel,
  dispatcher: Dispatcher,
  backlog: Backlog,
): void {
  const answer = (reply: FastifyReply, ask: (model: Model) => Query): Promise<string> =>
    live.use(async ({ model }) => {
      const query = ask(model);
      const list = await dispatcher.one(model, checkQuery(model, query));
      reply.type(JSON_TYPE);
      return answerOf(model, query, list);
    });
  const response = schemas.responses(schemas.list);
  const byId = {
    description: 'Filter by a column with `where.COLUMN=VALUE`. For several values, repeat it or use commas.',
    params: schemas.idInPath,
    querystring: schemas.optionsInUrl,
    response,
  };
  const { bodyBytes: bodyLimit } = HTTP_LIMITS;

  app.get<ById>(
    '/v1/users/:id/recommendations',
    { schema: { summary: 'Recommend courses to a known learner', ...byId } },
    ({ params, query }, reply) =>
      answer(reply, (model) => ({ ...readOptions(model, query), user: params.id })),
  );

  app.get<ById>(
    '/v1/courses/:id/similar',
    { schema: { summary: 'List the courses that go with one', ...byId } },
    ({ params: { id }, query }, reply) =>
      answer(reply, (model) => {
        if (!model.hasCourse(id)) throw new UnknownIdError(`The model has no course "${id}".`);
        return { ...readOptions(model, query), history: [id] };
      }),
  );

  app.post<{ Body: Query }>(
    '/v1/recommendations',
    {
      bodyLimit,
      schema: { summary: 'Recommend courses for a learner or a history', body: schemas.query, response },
    },
    ({ body }, reply) => answer(reply, () => body),
  );

  const results = schemas.record({ results: schemas.listOf({ oneOf: [schemas.list, schemas.problem] }) });
  app.post<{ Body: { queries: Query[] } }>(
    '/v1/recommendations/batch',
    {
      bodyLimit,
      schema: {
        summary: 'Answer many queries, in order',
        body: schemas.batch,
        response: schemas.responses(results),
      },
    },
    async (request, reply) => {
      const reserve = (bytes: number): void => backlog.reserve(request, bytes);
      const answers = await live.use(({ model }) =>
        answerBatch(model, dispatcher, request.body.queries, reserve),
      );
      reply.type(JSON_TYPE);
      return answers;
    },
  );
}
