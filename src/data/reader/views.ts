import { buildLists, listAt, type Lists } from '../../core/ragged.js';
import { NONE } from '../../core/tensors.js';
import { findNode, findRelation, learnerCount, nodeCount, type Dataset } from '../dataset.js';
import type { Table } from '../tables/table.js';
import { findId } from '../texts.js';
import type { ReadReport } from './report.js';
import { groupRows, renumber } from './group.js';
import { Growing } from './growing.js';
import { preferring, USER } from './headings.js';
import { Numbering } from './numbering.js';
import { readRows } from './rows.js';

/** Keeps the views of videos that belong to a course in the learner's history. */
export async function readViews(
  table: Table,
  data: Dataset,
  userColumn?: string,
): Promise<{ report: ReadReport; views: Lists }> {
  const [learnerIds, videoIds] = [new Numbering(), new Numbering()];
  const [learners, videos] = [new Growing(Uint32Array), new Growing(Uint32Array)];
  const columns = { user: { names: preferring(userColumn, USER) }, video: { names: [/^(video(id)?|vid)$/] } };
  const report = await readRows(table, columns, (at) => (cells) => {
    learners.push(learnerIds.add(cells[at.user]));
    videos.push(videoIds.add(cells[at.video]));
  });
  const learnerNumbers = Uint32Array.from(learnerIds.ids, (id) => findId(data.learners, id));
  const videoNodes = Uint32Array.from(videoIds.ids, (id) => findNode(data, 'video', id));
  const rowsOf = groupRows(renumber(learners.items, learnerNumbers), learnerCount(data));
  const nodes = renumber(videos.items, videoNodes);

  const { heads, relations, tails } = data.facts;
  const relation = findRelation(data, 'video');
  const factsOf = groupRows(
    tails.map((tail, fact) => (relations[fact] === relation ? tail : NONE)),
    nodeCount(data),
  );
  const lastLearner = new Uint32Array(nodeCount(data)).fill(NONE);
  let counted = 0;
  const views = buildLists(learnerCount(data), (learner) => {
    for (const course of listAt(data.histories, learner)) lastLearner[course] = learner;
    const own = listAt(rowsOf, learner)
      .map((row) => nodes[row])
      .filter(
        (node) => node !== NONE && listAt(factsOf, node).some((fact) => lastLearner[heads[fact]] === learner),
      );
    counted += own.length;
    return own.sort().filter((node, i) => i === 0 || node !== own[i - 1]);
  });
  report.merge('a repeated view', counted - views.values.length);
  report.drop("a video that is in none of the learner's courses", nodes.length - counted);
  return { report, views };
}
