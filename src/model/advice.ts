// What `explain` and `plan` share: each is a question about one course, for any query.
import { checkRecord, reject } from '../core/checks.js';
import { checkOptions, type Group } from '../core/options.js';
import { NONE } from '../core/tensors.js';
import { operation } from '../engine/addon.js';
import type { NumberedQuery, Recommender } from '../methods/recommender.js';
import type { Labels } from './labels.js';
import { UnknownIdError, type QueryReader } from './queries.js';
import type { Query } from './query-options.js';

export interface Advice<Answer> {
  /** Of native/binding/advice.cpp. */
  operation: string;
  limits: Record<string, number>;
  /** What it takes beside a query's fields. */
  options: Group;
  /** From what the operation found. */
  answer(found: never, labels: Labels, query: NumberedQuery): Answer;
}

/** A question that has been checked. */
export interface Advising<Answer> {
  query: NumberedQuery;
  now(): Answer;
  /** Off the event loop. */
  later(): Promise<Answer>;
}

export function advising<Answer>(
  { recommender, labels }: { recommender: Recommender; labels: Labels },
  advice: Advice<Answer>,
  id: string,
  given: Query,
  reader: QueryReader,
): Advising<Answer> {
  if (typeof id !== 'string') reject('course', 'an id as a string', id);
  checkRecord('a query', given);
  const part = (isOwn: boolean): Query =>
    Object.fromEntries(
      Object.entries(given).filter(([name]) => Object.hasOwn(advice.options, name) === isOwn),
    );
  const options = checkOptions('a query', advice.options, part(true));
  const query = reader.read(part(false));
  const course = reader.course(id);
  if (course === NONE) throw new UnknownIdError(`The model has no course "${id}".`);

  const ask = operation<object, never>(advice.operation);
  const args = { ...recommender.batchOf(query), ...advice.limits, ...options, course };
  return {
    query,
    now: () => advice.answer(ask(args), labels, query),
    later: async () => advice.answer(await ask.async(args), labels, query),
  };
}
