// Checks a caller's query and turns its ids into numbers.
import { columnName } from '../data/cells.js';
import { findRelation, type Vocabulary } from '../data/dataset.js';
import { LIMITS } from '../data/limits.js';
import { findId } from '../data/texts.js';
import { checkFields, checkRecord, checkWhole, reject } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { NONE } from '../core/tensors.js';
import type { ListOptions, NumberedQuery } from '../methods/recommender.js';

export interface QueryOptions {
  /** The length of the list; 10 by default. */
  k?: number;
  /** The most reasons for each result, from 0 to 3; 3 by default. */
  reasons?: number;
  /** Rank these courses alone. */
  only?: readonly string[];
  exclude?: readonly string[];
  /** Keep courses that have any of the values in each named column. */
  where?: Readonly<Record<string, string | readonly string[]>>;
  /** Keep courses whose prerequisites are all in the history. */
  eligibleOnly?: boolean;
  /** From 0, the default, to 1: how much rank to give up so that no teacher or topic fills the list. */
  diversity?: number;
}

export interface Query extends QueryOptions {
  user?: string;
  /** Oldest first. It takes the place of `user`'s. */
  history?: readonly string[];
}

/** The model has no such learner or course. */
export class UnknownIdError extends InputError {}

export const QUERY_LIMITS = { k: 10_000, reasons: 3, history: LIMITS.history, ids: 2_000_000 };

export const OPTION_FIELDS = ['k', 'reasons', 'only', 'exclude', 'where', 'eligibleOnly', 'diversity'];
const FIELDS = ['user', 'history', ...OPTION_FIELDS];

function checkIds(name: string, ids: readonly string[], limit = QUERY_LIMITS.ids): readonly string[] {
  if (!Array.isArray(ids)) reject(name, 'an array of ids', ids);
  if (ids.length > limit) reject(name, `at most ${limit} ids`, ids.length);
  for (const id of ids) if (typeof id !== 'string') reject(name, 'ids as strings', id);
  return ids;
}

/** For one call: a filter that its queries share is looked up once. */
export class QueryReader {
  readonly #vocabulary: Vocabulary;
  #lists?: Map<readonly string[], Uint32Array>;
  #clauses?: Map<object, ListOptions['where']>;

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
  }

  read(query: Query): NumberedQuery {
    const numbered: NumberedQuery = this.options(query);
    const { user, history } = query;
    if (user !== undefined && typeof user !== 'string') reject('user', 'an id as a string', user);
    if (history !== undefined) {
      numbered.history = this.#courses(checkIds('history', history, QUERY_LIMITS.history));
    } else if (user !== undefined) {
      numbered.learner = findId(this.#vocabulary.learners, user);
      if (numbered.learner === NONE) {
        throw new UnknownIdError(
          `The model has no learner "${user}". For someone new, give a history instead.`,
        );
      }
    } else {
      throw new InputError('A query needs a user or a history.');
    }
    return numbered;
  }

  options(options: QueryOptions): ListOptions {
    checkFields('a query', options, FIELDS);
    const { k = 10, reasons = QUERY_LIMITS.reasons, only, exclude, where, eligibleOnly, diversity } = options;
    if (eligibleOnly !== undefined && typeof eligibleOnly !== 'boolean') {
      reject('eligibleOnly', 'true or false', eligibleOnly);
    }
    if (diversity !== undefined && !(typeof diversity === 'number' && diversity >= 0 && diversity <= 1)) {
      reject('diversity', 'a number from 0 to 1', diversity);
    }
    return {
      k: checkWhole('k', k, 1, QUERY_LIMITS.k),
      reasons: checkWhole('reasons', reasons, 0, QUERY_LIMITS.reasons),
      only: only === undefined ? undefined : this.#list('only', only),
      exclude: exclude === undefined ? undefined : this.#list('exclude', exclude),
      where: where === undefined ? undefined : this.#where(where),
      eligibleOnly,
      diversity,
    };
  }

  /** Each known course once, at its first place. The live catalogue may be newer than the model. */
  #courses(ids: readonly string[]): number[] {
    const courses = new Set<number>();
    for (const id of ids) courses.add(findId(this.#vocabulary.types[0].ids, id));
    courses.delete(NONE);
    return [...courses];
  }

  #list(name: string, ids: readonly string[]): Uint32Array {
    this.#lists ??= new Map();
    const courses = this.#lists.get(ids) ?? Uint32Array.from(this.#courses(checkIds(name, ids)));
    this.#lists.set(ids, courses);
    return courses;
  }

  #where(where: NonNullable<QueryOptions['where']>): ListOptions['where'] {
    checkRecord('where', where);
    this.#clauses ??= new Map();
    const clauses =
      this.#clauses.get(where) ??
      Object.entries(where).map(([column, ids]) =>
        this.clause(column, typeof ids === 'string' ? [ids] : ids),
      );
    if (new Set(clauses.map(({ relation }) => relation)).size < clauses.length) {
      throw new InputError('where names one column in two spellings. Put its values in one list.');
    }
    this.#clauses.set(where, clauses);
    return clauses;
  }

  clause(column: string, ids: readonly string[]): { relation: number; values: Uint32Array } {
    const vocabulary = this.#vocabulary;
    const relation = findRelation(vocabulary, columnName(column));
    if (relation < 0) {
      const columns = vocabulary.relations.map(({ name }) => name).join(', ') || 'none';
      throw new InputError(`where names the column "${column}", which the model lacks. It has: ${columns}.`);
    }
    const nodes: number[] = [];
    for (const id of new Set(checkIds(`where.${column}`, ids))) {
      for (const type of vocabulary.types) {
        const number = findId(type.ids, id);
        if (number !== NONE) nodes.push(type.first + number);
      }
    }
    return { relation: 2 * relation, values: Uint32Array.from(nodes) };
  }
}
