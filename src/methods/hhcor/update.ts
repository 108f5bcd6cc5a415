// The model keeps nothing for each learner, so only courses and attributes need bringing up to date.
import { courseCount } from '../../data/dataset.js';
import { NONE } from '../../core/tensors.js';
import { remapRows, previousNodes, requireSameOrder } from '../remap.js';
import type { Input, Previous, Run } from '../method.js';
import type { HhcorConfig } from './config.js';
import { contentOf } from './course-content.js';
import { embedColdCourses } from './cold-start.js';
import { proposalsOf } from './proposals.js';
import type { HhcorWeights } from './weights.js';

export async function updateHhcor(
  previous: Previous<HhcorWeights>,
  input: Input,
  config: HhcorConfig,
  run: Run,
): Promise<HhcorWeights> {
  requireSameOrder(previous.catalogue, input.catalogue);
  const { hypergraph, encoder, scorer, trained } = previous.tensors;
  const nodes = previousNodes(previous.vocabulary, input.data);
  const courses = nodes.subarray(0, courseCount(input.data));
  const { concept, video } = contentOf(input, config);
  const weights = {
    ...previous.tensors,
    // The networks have inputs for the channels that they were trained with, whatever today's data has.
    hypergraph: { ...hypergraph, concept: hypergraph.concept && concept, video: hypergraph.video && video },
    encoder: { ...encoder, vertices: remapRows(encoder.vertices, config.dim, nodes) },
    scorer: {
      ...scorer,
      courses: remapRows(scorer.courses, config.dim, courses),
      bias: remapRows(scorer.bias, 1, courses),
    },
    shortcuts: await proposalsOf(input, config, run),
    trained: Uint8Array.from(courses, (before) => (before === NONE ? 0 : trained[before])),
  };
  embedColdCourses(weights, input.catalogue);
  return weights;
}
