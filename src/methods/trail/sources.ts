// What the ranker's features are computed from.
import type { Catalogue } from '../../data/catalogue.js';
import type { Run } from '../method.js';
import { reportShare } from '../progress.js';
import type { ResidualWeights } from '../residual-network.js';
import type { EncoderWeights } from './encoder.js';
import { buildShortcuts, type Attributes, type Shortcuts, type ShortcutSettings } from '../shortcuts.js';
import { courseFeatures, type SavedFeatures } from './features.js';

/** All that is counted and not learned. */
export type Counts = {
  attributes: Attributes;
  shortcuts: Shortcuts;
  features: SavedFeatures;
  courseFeatures: Float32Array;
};

export type Sources = Counts & { encoder: EncoderWeights };

/** `channels` holds the attribute channel of each relation, as the ranker learned them. */
export type TrailWeights = Sources & { ranker: ResidualWeights; channels: Uint32Array };

export function countSources(
  catalogue: Catalogue,
  attributes: Attributes,
  features: SavedFeatures,
  settings: ShortcutSettings,
  run: Run,
): Counts {
  return {
    attributes,
    shortcuts: buildShortcuts(catalogue, attributes, settings, reportShare(run, 'shortcuts')),
    features,
    courseFeatures: courseFeatures(catalogue, features),
  };
}
