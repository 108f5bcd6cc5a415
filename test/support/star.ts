// A StAR model with random weights, which make every layer count.
import { catalogueOf } from '../../dist/data/catalogue.js';
import { learnerCount, nodeCount, type Dataset } from '../../dist/data/dataset.js';
import { operation } from '../../dist/engine/addon.js';
import type { Csr } from '../../dist/engine/csr.js';
import { share } from '../../dist/core/tensors.js';
import { starSchema } from '../../dist/methods/star/config.js';
import { ActorCritic } from '../../dist/methods/star/network.js';
import type { PolicyWeights } from '../../dist/methods/star/weights.js';
import { useBackend } from '../../dist/tensor/index.js';
import { PlainAgent } from '../oracles/star.js';
import { normals } from './numbers.js';

await useBackend('native');

const buildWalkGraph = operation<object, Csr>('buildWalkGraph');

export function randomStar(data: Dataset, settings: object = {}) {
  const config = starSchema.parse({
    embedding: { dim: 7 },
    hidden: [19, 9],
    heads: 2,
    headWidth: 3,
    ...settings,
  });
  const { dim } = config.embedding;
  const catalogue = catalogueOf(data);
  const [nodes, enrolled] = [nodeCount(data) + learnerCount(data), 2 * data.relations.length];
  const embeddings = share({
    nodes: normals(nodes * dim, 1),
    relations: normals((enrolled + 2) * dim, 2),
    bias: normals(nodes, 3),
  });
  const network = new ActorCritic({ ...config, dim, relations: enrolled + 2 }, 1);
  network.parameters.all.forEach(({ values }, i) =>
    values.set(normals(values.length, 10 + i, 0.7 / Math.sqrt(dim))),
  );
  const policy = network.parameters.weights<PolicyWeights>();
  const graph = buildWalkGraph({ catalogue, enrolled, hubLimit: config.hubLimit });
  const agent = new PlainAgent(graph, embeddings, network, config);
  return { config, catalogue, embeddings, policy, network, graph, agent, enrolled };
}
