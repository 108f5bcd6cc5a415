// A trained model's parts, as kgtrail/engine takes them.
import type { Catalogue } from '../data/catalogue.js';
import { findNode, findRelation, nodeCount, typeOf, type Vocabulary } from '../data/dataset.js';
import { textAt } from '../data/texts.js';
import { operation } from '../engine/addon.js';
import type { Policy } from '../engine/beam-search.js';
import { checkWhole, reject } from '../core/checks.js';
import { edgesOf, type Csr } from '../engine/csr.js';
import { Graph } from '../engine/graph.js';
import { NONE } from '../core/tensors.js';
import type { Embeddings } from '../engine/transe.js';
import type { StarConfig } from '../methods/star/config.js';
import type { StarWeights } from '../methods/star/weights.js';
import type { EmbeddingConfig } from '../methods/transe/config.js';
import type { Embeddings as Tables } from '../methods/transe/embeddings.js';
import { UnknownIdError } from './queries.js';
import type { StoredModel } from './stored.js';

export interface ModelEngine {
  /** Courses, then attributes, then learners, with every fact and enrolment in both directions. */
  graph: Graph;
  /** Of `transe`, and of StAR and its ancestors. */
  embeddings?: Embeddings;
  /** Of StAR and its ancestors. */
  policy?: Policy;
  /** The number of a node. Its type is `course`, `learner` or an attribute's. */
  node(type: string, id: string): number;
  label(node: number): { type: string; id: string };
  /** The number of `enrolled`, or of a relation in the data. Its reverse is the next number. */
  relation(name: string): number;
}

/** The most facts, and the most enrolments, that one node keeps, unless the method has a limit of its own. */
const HUB_LIMIT = 2 ** 20;

const buildWalkGraph = operation<{ catalogue: Catalogue; enrolled: number; hubLimit: number }, Csr>(
  'buildWalkGraph',
);

function learned({ info, tensors }: StoredModel): Pick<ModelEngine, 'embeddings' | 'policy'> {
  if (info.ranker === 'transe')
    return { embeddings: { dim: (info.config as EmbeddingConfig).dim, ...(tensors as Tables) } };
  if (info.ranker !== 'star') return {};
  const config = info.config as StarConfig;
  const { embeddings: tables, policy: weights } = tensors as StarWeights;
  const embeddings = { dim: config.embedding.dim, ...tables };
  return { embeddings, policy: weights && { embeddings, weights, config } };
}

function numbering(vocabulary: Vocabulary): Pick<ModelEngine, 'node' | 'label' | 'relation'> {
  const learners = { name: 'learner', first: nodeCount(vocabulary), ids: vocabulary.learners };
  const types = { ...vocabulary, types: [...vocabulary.types, learners] };
  return {
    node(type, id) {
      if (typeof id !== 'string') reject('id', 'a string', id);
      const node = findNode(types, type, id);
      if (node === NONE) throw new UnknownIdError(`The model has no ${type} "${id}".`);
      return node;
    },
    label(node) {
      const { name, first, ids } = typeOf(types, checkWhole('node', node, 0, nodeCount(types) - 1));
      return { type: name, id: textAt(ids, node - first) };
    },
    relation(name) {
      if (typeof name !== 'string') reject('name', 'a string', name);
      const relation = name === 'enrolled' ? vocabulary.relations.length : findRelation(vocabulary, name);
      if (relation < 0) throw new UnknownIdError(`The model has no relation "${name}".`);
      return 2 * relation;
    },
  };
}

export function engineOf(stored: StoredModel): ModelEngine {
  const { info, vocabulary, catalogue } = stored;
  const hubLimit = info.ranker === 'star' ? (info.config as StarConfig).hubLimit : HUB_LIMIT;
  const rows = buildWalkGraph({ catalogue, enrolled: 2 * vocabulary.relations.length, hubLimit });
  const graph = Graph.fromEdges({ nodes: rows.offsets.length - 1, ...edgesOf(rows) });
  return { graph, ...learned(stored), ...numbering(vocabulary) };
}
