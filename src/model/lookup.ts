// Turns the ids in a query into numbers.
import { columnName } from '../data/cells.js';
import { findRelation } from '../data/dataset.js';
import { findId } from '../data/texts.js';
import { InputError } from '../core/errors.js';
import { NONE } from '../core/tensors.js';
import type { Clause } from '../methods/recommender.js';
import type { StoredModel } from './stored.js';

/** Something that a query names and the model lacks. It is skipped, as the live catalogue may be newer. */
export interface Unknown {
  /** The field of the query. */
  field: string;
  id: string;
  /** Of a value; a course has none. */
  column?: string;
}

export class Lookup {
  constructor(
    readonly stored: StoredModel,
    readonly onUnknown?: (unknown: Unknown) => void,
  ) {}

  course(id: string): number {
    return findId(this.stored.vocabulary.types[0].ids, id);
  }

  /** Each known course once, at its first place. */
  courses(field: string, ids: readonly string[]): number[] {
    const courses = new Set<number>();
    for (const id of ids) {
      const course = this.course(id);
      if (course === NONE) this.onUnknown?.({ field, id });
      else courses.add(course);
    }
    return [...courses];
  }

  hasValue(column: string, id: string): boolean {
    const { offsets, relations } = this.stored.catalogue.facts;
    const { relation, values } = this.clause(column, [id]);
    return values.some((node) => relations.subarray(offsets[node], offsets[node + 1]).includes(relation + 1));
  }

  clause(column: string, ids: readonly string[]): Clause {
    const { vocabulary } = this.stored;
    const relation = findRelation(vocabulary, columnName(column));
    if (relation < 0) {
      const columns = vocabulary.relations.map(({ name }) => name).join(', ') || 'none';
      throw new InputError(`where names the column "${column}", which the model lacks. It has: ${columns}.`);
    }
    const nodes = [...new Set(ids)].flatMap((id) =>
      vocabulary.types.flatMap(({ ids, first }) => (findId(ids, id) === NONE ? [] : first + findId(ids, id))),
    );
    return { relation: 2 * relation, values: Uint32Array.from(nodes) };
  }
}
