// Gathers the facts of the courses file and the edges file, then numbers their nodes and relations.
import type { Edges } from '../../../engine/csr.js';
import { NONE, sharedArray } from '../../../core/tensors.js';
import type { Dataset, NodeType } from '../../dataset.js';
import { LIMITS, pastLimit } from '../../limits.js';
import { textCount } from '../../texts.js';
import { renumber } from '../group.js';
import { Growing } from '../growing.js';
import { Numbering } from '../numbering.js';

/** Relations that paths use for steps through learners. */
export const RESERVED_RELATIONS = ['enrolled', 'taken_with', 'taken_next'];

/** The facts of one relation between two types, with each node numbered within its type. */
export interface FactGroup {
  relation: string;
  directed: boolean;
  headType: string;
  tailType: string;
  heads: Growing<Uint32Array>;
  tails: Growing<Uint32Array>;
}

export type Graph = Pick<Dataset, 'types' | 'relations' | 'facts'> & {
  coursePlaces: Uint32Array;
  courseCount: number;
};

/** Every fact, sorted by head, relation and tail, without repeats or self-loops. The groups name nodes. */
function distinctEdges(groups: FactGroup[], relationNames: string[], nodes: number): Edges {
  // A counting sort by head, of keys that hold the relation and the tail. Filling moves each end to its start.
  const starts = new Uint32Array(nodes + 1);
  for (const { heads } of groups) heads.items.forEach((head) => starts[head]++);
  for (let node = 0; node < nodes; node++) starts[node + 1] += starts[node];
  const keys = new Float64Array(starts[nodes]);
  for (const { relation, heads, tails } of groups) {
    const [base, own] = [relationNames.indexOf(relation) * nodes, tails.items];
    heads.items.forEach((head, fact) => (keys[--starts[head]] = base + own[fact]));
  }

  const degrees = new Uint32Array(nodes);
  let count = 0;
  for (let head = 0; head < nodes; head++) {
    let previous = -1;
    for (const key of keys.subarray(starts[head], starts[head + 1]).sort()) {
      if (key === previous || key % nodes === head) continue;
      keys[count++] = previous = key;
      degrees[head]++;
    }
  }

  const [heads, relations, tails] = [0, 1, 2].map(() => sharedArray(Uint32Array, count));
  for (let head = 0, fact = 0; head < nodes; head++) {
    for (const end = fact + degrees[head]; fact < end; fact++) {
      heads[fact] = head;
      relations[fact] = Math.floor(keys[fact] / nodes);
      tails[fact] = keys[fact] - relations[fact] * nodes;
    }
  }
  return { heads, relations, tails };
}

export class Facts {
  readonly courseIds = new Numbering();
  readonly types = new Map([['course', this.courseIds]]);
  groups: FactGroup[] = [];

  idsOf(type: string): Numbering {
    const ids = this.types.get(type) ?? new Numbering();
    this.types.set(type, ids);
    return ids;
  }

  addGroup(group: Omit<FactGroup, 'heads' | 'tails'>): FactGroup {
    if (this.groups.length === LIMITS.relations) {
      throw pastLimit('relations', 'relations', 'Check that ids are not in the relation or type columns.');
    }
    this.groups.push({ ...group, heads: new Growing(Uint32Array), tails: new Growing(Uint32Array) });
    return this.groups[this.groups.length - 1];
  }

  /** Takes over a column's pairs of a course and a value, with the values numbered as in `ids`. */
  addColumn(name: string, ids: Numbering, heads: Growing<Uint32Array>, tails: Growing<Uint32Array>): void {
    const known = this.types.get(name);
    if (!known) this.types.set(name, ids);
    else
      renumber(
        tails.items,
        Uint32Array.from(ids.ids, (id) => known.add(id)),
      );
    const group = this.addGroup({ relation: name, directed: false, headType: 'course', tailType: name });
    Object.assign(group, { heads, tails });
  }

  /** Removes facts, and returns how many. */
  remove(group: FactGroup, unwanted: (head: number, tail: number) => boolean): number {
    const [heads, tails] = [group.heads.items, group.tails.items];
    let kept = 0;
    heads.forEach((head, fact) => {
      if (unwanted(head, tails[fact])) return;
      heads[kept] = head;
      tails[kept++] = tails[fact];
    });
    group.heads.length = group.tails.length = kept;
    return heads.length - kept;
  }

  #numberNodes(knownCourses: Uint8Array): { types: NodeType[]; nodesOf: Map<string, Uint32Array> } {
    const types: NodeType[] = [];
    const nodesOf = new Map<string, Uint32Array>();
    let first = 0;
    for (const name of new Set(['course', ...[...this.types.keys()].sort()])) {
      const used = name === 'course' ? knownCourses : new Uint8Array(this.idsOf(name).ids.length);
      for (const { headType, tailType, heads, tails } of this.groups) {
        if (headType === name) heads.items.forEach((head) => (used[head] = 1));
        if (tailType === name) tails.items.forEach((tail) => (used[tail] = 1));
      }
      const { ids, places } = this.idsOf(name).sort((number) => used[number] === 1);
      if (textCount(ids) === 0 && name !== 'course') continue;
      types.push({ name, first, ids });
      nodesOf.set(
        name,
        places.map((place) => (place === NONE ? NONE : first + place)),
      );
      first += textCount(ids);
    }
    return { types, nodesOf };
  }

  /** The nodes are the courses marked here and all that a fact names. It renumbers the groups in place. */
  finish(knownCourses: Uint8Array): Graph {
    const groups = this.groups.filter(({ heads }) => heads.length > 0);
    const { types, nodesOf } = this.#numberNodes(knownCourses);
    // `partOf` and `partof` are one relation, under the spelling that sorts first.
    const spellings = groups
      .map(({ relation }) => relation)
      .sort()
      .reverse();
    const spelled = new Map(spellings.map((name) => [name.toLowerCase(), name]));
    for (const group of groups) group.relation = spelled.get(group.relation.toLowerCase()) as string;
    const names = [...new Set(groups.map(({ relation }) => relation))].sort();
    // A name that a column and the edges file share is one relation. Saying "reversed" is true of both.
    const directed = new Set(groups.filter((group) => group.directed).map(({ relation }) => relation));

    for (const { heads, headType, tails, tailType } of groups) {
      renumber(heads.items, nodesOf.get(headType) as Uint32Array);
      renumber(tails.items, nodesOf.get(tailType) as Uint32Array);
    }
    const nodes = types.reduce((sum, { ids }) => sum + textCount(ids), 0);
    return {
      types,
      relations: names.map((name) => ({ name, directed: directed.has(name) })),
      facts: distinctEdges(groups, names, nodes),
      coursePlaces: nodesOf.get('course') as Uint32Array,
      courseCount: textCount(types[0].ids),
    };
  }
}
