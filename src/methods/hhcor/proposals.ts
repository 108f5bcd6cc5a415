// Where a large catalogue's candidates come from: trail's shortcuts, without what only its ranker needs.
import { courseCount } from '../../data/dataset.js';
import type { Input, Run } from '../method.js';
import { reportShare } from '../progress.js';
import { buildShortcuts, courseAttributes } from '../shortcuts.js';
import type { HhcorConfig } from './config.js';
import type { Proposals } from './weights.js';

const SHORTCUTS = { mostPerCourse: 100, mostInAll: 16_000_000, penalty: 50 };

/** None where the catalogue is scored whole. */
export async function proposalsOf(
  { data, catalogue }: Input,
  config: HhcorConfig,
  run: Run,
): Promise<Proposals | undefined> {
  if (courseCount(data) <= config.scoreAll) return undefined;
  return run.stage(() => {
    const attributes = courseAttributes(catalogue, new Uint32Array(data.relations.length));
    const { targets, strengths } = buildShortcuts(
      catalogue,
      attributes,
      SHORTCUTS,
      reportShare(run, 'shortcuts'),
    );
    return { targets, strengths };
  });
}
