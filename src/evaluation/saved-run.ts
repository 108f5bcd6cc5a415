// The run of a saved model or of given lists, which need no training.
import { range } from '../core/tensors.js';
import type { Lists } from '../core/ragged.js';
import { datasetOf } from '../data/catalogue.js';
import { Recommender } from '../methods/recommender.js';
import { loadMethod } from '../methods/registry.js';
import type { StoredModel } from '../model/stored.js';
import { askingLists } from './given-lists.js';
import { judgeReasons, rank, type RunInput, type Scores, type Scoring } from './run.js';
import { askingModel, numbersIn } from './saved-model.js';
import { split } from './splits.js';

export type Saved = { model: StoredModel } | { lists: Lists };

export interface SavedRunInput extends Omit<RunInput, 'spec'> {
  spec: Scoring;
  saved: Saved;
}

export default async function savedRun({ data, spec, saved, threads }: SavedRunInput): Promise<Scores> {
  const holdout = split(data, spec.split);
  // By index, since the data has no number for a newcomer.
  const asked = range(holdout.learners.length);
  if ('lists' in saved) return rank(askingLists(saved.lists), holdout, spec, asked);

  const { model } = saved;
  const { info, vocabulary, catalogue, tensors } = model;
  const { ranker } = await loadMethod(info.method);
  const recommender = await Recommender.open({
    ...info,
    ranker,
    catalogue,
    tensors,
    device: spec.device,
    threads,
  });
  try {
    const input = { data: datasetOf(vocabulary, catalogue, info.rules), catalogue };
    return {
      ...rank(askingModel(recommender, model, holdout), holdout, spec, asked),
      ...judgeReasons(recommender, input, numbersIn(model, holdout).learners, spec),
    };
  } finally {
    recommender.close();
  }
}
