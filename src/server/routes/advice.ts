import type { FastifyInstance } from 'fastify';
import type { Advice } from '../../model/advice.js';
import { EXPLAIN } from '../../model/explain.js';
import { PLAN } from '../../model/plan.js';
import type { Query } from '../../model/query-options.js';
import type { Dispatcher } from '../dispatcher.js';
import { HTTP_LIMITS } from '../limits.js';
import type { LiveModel } from '../live-model.js';
import * as schemas from '../schemas.js';
import { reportOf } from '../unknown.js';

interface Question {
  Body: Query & { course: string };
}

export function adviceRoutes(app: FastifyInstance, live: LiveModel, dispatcher: Dispatcher): void {
  const ask = <T>(
    advice: Advice<T>,
    { course, ...query }: Question['Body'],
    fieldsOf: (answer: T) => object,
  ): Promise<object> =>
    live.use(async ({ model }) => {
      const { answer, unknown } = await dispatcher.advise(model, advice, course, query);
      return { model: model.id, ...fieldsOf(answer), ...reportOf(unknown) };
    });
  const { bodyBytes: bodyLimit } = HTTP_LIMITS;

  app.post<Question>(
    '/v1/explanations',
    {
      bodyLimit,
      schema: {
        summary: "Say why a course is in a query's list, or why it is not",
        body: schemas.question('The course to explain', EXPLAIN.options),
        response: schemas.responses(schemas.explanation),
      },
    },
    ({ body }) => ask(EXPLAIN, body, (explanation) => explanation),
  );

  app.post<Question>(
    '/v1/plans',
    {
      bodyLimit,
      schema: {
        summary: 'List the courses to take, in order, to reach a goal',
        description:
          'A goal that is taken or retired, or whose prerequisites cannot be met, gets a 400 that says so.',
        body: schemas.question('The goal', PLAN.options),
        response: schemas.responses(schemas.list),
      },
    },
    ({ body }) => ask(PLAN, body, (recommendations) => ({ recommendations })),
  );
}
