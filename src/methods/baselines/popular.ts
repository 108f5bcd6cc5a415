import * as z from '../zod.js';
import type { Method } from '../method.js';

/** The catalogue already holds the counts, so there is nothing to learn. */
export const popular: Method = {
  summary: 'The most taken courses first',
  schema: z.strictObject({}),
  ranker: 'popular',
  train: async () => ({}),
  update: async () => ({}),
};
