// The ranker's features. A model saves those it has, with their constants, so this table may grow and be
// retuned without changing an older model's scores.
import { listCount } from '../../core/ragged.js';
import { sharedArray } from '../../core/tensors.js';
import type { Catalogue } from '../../data/catalogue.js';
import { ATTRIBUTE_CHANNELS, SHORTCUT_KINDS } from '../shortcuts.js';
import * as course from './course-features.js';

interface Feature {
  constants: Record<string, number | number[]>;
  /** Its weights when training starts, so that data too small to teach any still gets a sensible order. */
  start: number[];
  /** Of a course alone. Any other has its function, under its name, in native/cpu/methods/trail/features.h. */
  compute?: course.CourseFeature;
}

/** By name: a feature's first column in the ranker's input, and its constants. */
export type SavedFeatures = Record<
  string,
  { column: Uint32Array } & Record<string, Float32Array | Uint32Array>
>;

/** How many of a history's latest courses count. */
export const WINDOW = 256;

/** In the order of their columns: `paths` first, and the course features last. */
function featureTable(ordered: boolean): Record<string, Feature> {
  // A pool for the whole history, the recent courses, and the latest alone.
  const decays = ordered ? [1, 0.6, 0] : [1];
  const pool = [...Array(SHORTCUT_KINDS).fill(0.2), ...Array(ATTRIBUTE_CHANNELS).fill(0.3)];
  const gains = [100, 300, 1000, 300, 100, 100, 100, 100, ...Array(ATTRIBUTE_CHANNELS - 1).fill(20), 8];
  const counted = { gain: 100, scale: 1 / 3 };
  return {
    paths: {
      constants: { window: WINDOW, decays, gains },
      start: decays.flatMap(() => pool.map((weight) => (ordered ? weight / 2 : weight))),
    },
    encoderLogit: { constants: { scale: 1 / 4 }, start: [2] },
    historyLength: { constants: { scale: 1 / 4 }, start: [0] },
    popularity: { constants: counted, start: [1], compute: course.popularity },
    takenLate: { constants: { ...counted, decay: 0.6 }, start: [0], compute: course.takenLate },
    takenLast: { constants: { ...counted, decay: 0 }, start: [0], compute: course.takenLate },
    takenFirst: { constants: counted, start: [0], compute: course.takenFirst },
    learnersHistoryLength: { constants: { prior: 2 }, start: [0], compute: course.learnersHistoryLength },
    cold: { constants: {}, start: [0], compute: course.cold },
  };
}

/** Gives these features their columns, in order. */
export function saveFeatures(features: Record<string, Feature>): SavedFeatures {
  let width = 0;
  const entries = Object.entries(features).map(([name, { constants, start }]) => {
    const arrays = Object.entries(constants).map(([key, value]) => [key, Float32Array.from([value].flat())]);
    const column = Uint32Array.of(width);
    width += start.length;
    return [name, { ...Object.fromEntries(arrays), column }];
  });
  return Object.fromEntries(entries);
}

/** What a new model has. */
export function newFeatures(ordered: boolean): SavedFeatures {
  return saveFeatures(featureTable(ordered));
}

export function startingWeights(ordered: boolean): Float32Array {
  return Float32Array.from(Object.values(featureTable(ordered)).flatMap(({ start }) => start));
}

/** Courses x the model's course features. */
export function courseFeatures(catalogue: Catalogue, saved: SavedFeatures): Float32Array {
  const table = featureTable(catalogue.ordered);
  const columns = Object.entries(saved)
    .sort(([, a], [, b]) => a.column[0] - b.column[0])
    .flatMap(([name, arrays]) => {
      const constants = Object.fromEntries(Object.entries(arrays).map(([key, [value]]) => [key, value]));
      return table[name]?.compute?.(catalogue, constants) ?? [];
    });
  const rows = sharedArray(Float32Array, listCount(catalogue.learnersOf) * columns.length);
  columns.forEach((values, column) =>
    values.forEach((value, i) => (rows[i * columns.length + column] = value)),
  );
  return rows;
}
