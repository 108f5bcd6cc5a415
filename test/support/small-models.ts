// A model of each method with the smallest settings that still use all its parts: for fixtures and fuzzing.
import { readData, type Query, type StoredModel } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';
import { school } from './school.js';

const embedding = { dim: 8 };
const star = { embedding, hidden: [12, 8], headWidth: 3, epochs: 2 };

export const CONFIGS: Record<string, object> = {
  trail: {
    encoder: { dim: 8, hidden: 8, epochs: 2 },
    ranker: { hidden: 4, epochs: 1 },
    shortcuts: { mostPerCourse: 8 },
  },
  hhcor: { dim: 8, heads: 2, hidden: 8, rounds: 1, pretraining: { epochs: 1 } },
  star,
  pgpr: star,
  upgpr: star,
  transe: embedding,
};

export const SMALL_QUERIES: Query[] = [
  { user: 'learner-3', k: 4 },
  { history: ['c2', 'c6'], k: 3, where: { category: ['law'] }, eligibleOnly: true, diversity: 0.5 },
  { history: ['c1'], only: ['c9', 'c19'], exclude: ['c0'] },
  { history: [], k: 1 },
];

export const smallData = await readData(school({ learners: 60, courses: 20 }));

export const smallConfig = (method: string): object | undefined => CONFIGS[method];

export function smallModel(method: string): Promise<StoredModel> {
  return fit(smallData, { method, config: CONFIGS[method] });
}
