import { columnName } from '../../cells.js';
import { LIMITS, pastLimit } from '../../limits.js';
import type { Table } from '../../tables/table.js';
import type { ReadReport } from '../rows/report.js';
import { RESERVED_RELATIONS, type FactGroup, type Facts } from './facts.js';
import { namesLearners, typeName } from '../rows/headings.js';
import { readRows } from '../rows/rows.js';

export const EDGE_COLUMNS = {
  head_type: { names: [/^(head|source|from|subject)type$/] },
  head: { names: [/^(head|source|from|subject)(id)?$/] },
  relation: { names: [/^(relation|relationship|predicate)(id|type|name)?$/] },
  tail_type: { names: [/^(tail|target|to|object)type$/] },
  tail: { names: [/^(tail|target|to|object)(id)?$/] },
};

export function readEdges(table: Table, facts: Facts): Promise<ReadReport> {
  /** The group for each kind of row, or the reason to leave it out. */
  const kinds = new Map<string, FactGroup | string>();

  const classify = (head: string, relation: string, tail: string): FactGroup | string => {
    if (head.length + relation.length + tail.length > LIMITS.id) {
      throw pastLimit('id', 'characters in the names of a relation and its types', 'Shorten them.');
    }
    if (namesLearners(head) || namesLearners(tail)) return 'a fact about a learner, which a path could show';
    if (RESERVED_RELATIONS.includes(relation.toLowerCase())) return 'a relation whose name is reserved';
    return facts.addGroup({
      relation: columnName(relation),
      directed: true,
      headType: typeName(head),
      tailType: typeName(tail),
    });
  };

  return readRows(table, EDGE_COLUMNS, (at, report) => (cells, line) => {
    const key = `${cells[at.head_type]}\0${cells[at.relation]}\0${cells[at.tail_type]}`;
    const kind = kinds.get(key) ?? classify(cells[at.head_type], cells[at.relation], cells[at.tail_type]);
    if (typeof kind === 'string') return report.drop(kind, 1, line);
    kinds.set(key, kind);
    kind.heads.push(facts.idsOf(kind.headType).add(cells[at.head]));
    kind.tails.push(facts.idsOf(kind.tailType).add(cells[at.tail]));
  });
}
