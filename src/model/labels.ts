// What the numbers in the addon's paths stand for, looked up once each.
import { courseCount, typeOf, type Vocabulary } from '../data/dataset.js';
import { textAt } from '../data/texts.js';
import { listLength } from '../core/ragged.js';
import { TAKEN_NEXT, TAKEN_WITH } from '../methods/recommender.js';
import { Memo } from './memo.js';
import type { StoredModel } from './stored.js';

export interface Label {
  type: string;
  id: string;
  /** A course's name; otherwise, or if it has none, the id. */
  name: string;
  /** Who took it, if it is a course. */
  learners: number;
}

export function isCounted(relation: number): boolean {
  return relation === TAKEN_WITH || relation === TAKEN_NEXT;
}

/** Of a step's relation, whichever way it is followed. */
export function relationName({ relations }: Vocabulary, relation: number): string {
  if (relation < TAKEN_NEXT) return relations[relation >>> 1]?.name;
  return relation === TAKEN_WITH ? 'taken_with' : relation === TAKEN_NEXT ? 'taken_next' : 'enrolled';
}

export class Labels {
  readonly courses: number;
  readonly #model: StoredModel;
  readonly #known = new Memo<Label>();

  constructor(model: StoredModel) {
    this.#model = model;
    this.courses = courseCount(model.vocabulary);
  }

  /** Of any node but LEARNER. */
  node(node: number): Label {
    return this.#known.get(node) ?? this.#known.set(node, this.#lookUp(node));
  }

  relation(relation: number): string {
    return relationName(this.#model.vocabulary, relation);
  }

  isReversed(relation: number): boolean {
    return (
      relation < TAKEN_NEXT &&
      (relation & 1) === 1 &&
      this.#model.vocabulary.relations[relation >>> 1]?.directed
    );
  }

  #lookUp(node: number): Label {
    const { vocabulary, catalogue } = this.#model;
    const { name: type, ids, first } = typeOf(vocabulary, node);
    const id = textAt(ids, node - first);
    if (node >= this.courses) return { type, id, name: id, learners: 0 };
    return {
      type,
      id,
      name: textAt(vocabulary.names, node) || id,
      learners: listLength(catalogue.learnersOf, node),
    };
  }
}
