// An evaluation in words and tables of text, for the terminal and the report alike.
import { formatCount } from '../data/limits.js';
import type { Evaluation, MethodResult } from './evaluate.js';
import { EXPLANATION_MEASURES, type ExplanationMeasure } from './explanations.js';
import { mean } from './intervals.js';
import type { Figure, Figures } from './summary.js';

export interface Table {
  title: string;
  header: string[];
  rows: string[][];
}

export const METRIC_TITLES = {
  ndcg: 'NDCG',
  recall: 'Recall',
  hr: 'Hit rate',
  precision: 'Precision',
  coverage: 'Coverage',
};

/** A heading, and what it means. */
export const MEASURE_TITLES: Record<ExplanationMeasure, [string, string]> = {
  withPath: ['With path', 'Results that come with a path.'],
  weak: [
    'Weak',
    'Reasons that chance explains, that name what a quarter of the catalogue shares, that count a pair of courses twice, or that could give a learner away.',
  ],
  faithfulness: [
    'Faithful',
    'Results whose first reason starts at the course whose removal from the history costs them most.',
  ],
  attributePrecision: [
    'Attr. P',
    "Of the attributes on a path, those that the recommended course has (StAR's Eq. 20).",
  ],
  attributeRecall: ['Attr. R', "Of the course's attributes, those on the path."],
  attributeF1: ['Attr. F1', 'The harmonic mean of those two.'],
  typeDiversity: ['Diversity', 'The chance that two reasons in one list differ in type.'],
  linkRecency: [
    'Recency',
    'Where in the history a reason starts, from the oldest course (0) to the newest (100).',
  ],
  sharedNodePopularity: [
    'Shared by',
    'The share of the catalogue that has the attribute that a reason names. Lower is more specific.',
  ],
};

export function percent(fraction: number | undefined): string {
  return fraction === undefined ? '-' : (100 * fraction).toFixed(2);
}

export function describeSetup({ protocol, date, part, seeds, data }: Evaluation): string {
  const how = {
    random: 'Random split',
    last: 'Last course held out',
    date: `Split at ${date?.replace('T00:00:00.000Z', '')}`,
  }[protocol];
  return (
    `${how}, ${part} part: ${formatCount(data.targets)} enrolments of ${formatCount(data.testedLearners)} learners ` +
    `to find among ${formatCount(data.courses)} courses, after training on ${formatCount(data.trainingEnrolments)}. ` +
    (seeds.length > 1 ? `Mean of ${seeds.length} seeds.` : 'One seed.')
  );
}

/** Each kind of ranking in an evaluation: its label, and where a result keeps its figures. */
export function rankingsOf({ negatives }: Evaluation): [string, (result: MethodResult) => Figures][] {
  const full = (result: MethodResult): Figures => result.fullRankingMetrics ?? result.metrics;
  if (!negatives) return [['Full ranking', full]];
  return [
    [`Against ${formatCount(negatives)} sampled negatives`, ({ metrics }) => metrics],
    ['Full ranking', full],
  ];
}

function withInterval({ mean, low, high }: Figure): string {
  return `${percent(mean)} (${percent(low)}-${percent(high)})`;
}

export function accuracyTable(
  { results }: Evaluation,
  ranking: string,
  figuresOf: (result: MethodResult) => Figures,
  k: number,
): Table {
  const shown = Object.entries(METRIC_TITLES).filter(([name]) => `${name}@${k}` in figuresOf(results[0]));
  return {
    title: `${ranking}, top ${k}, in per cent`,
    header: [
      'Method',
      ...shown.map(([name, title]) => (name === 'ndcg' ? `${title} (95% interval)` : title)),
      'Training',
    ],
    rows: results.map((result) => [
      result.label,
      ...shown.map(([name]) => {
        const figure = figuresOf(result)[`${name}@${k}`];
        return name === 'ndcg' ? withInterval(figure) : percent(figure.mean);
      }),
      `${mean(result.runs.map(({ trainSeconds }) => trainSeconds)).toFixed(1)} s`,
    ]),
  };
}

export function explanationTables({ results }: Evaluation): Table[] {
  if (!results[0].explanations) return [];
  const rows = results.map(({ label, explanations }) => [
    label,
    ...EXPLANATION_MEASURES.map((name) => percent(explanations?.[name])),
  ]);
  const header = ['Method', ...EXPLANATION_MEASURES.map((name) => MEASURE_TITLES[name][0])];
  return [{ title: 'First reasons of the top 10, in per cent', header, rows }];
}

export function gridTables({ results, mainCutoff }: Evaluation): Table[] {
  return results.flatMap(({ label, grid }) => {
    if (!grid) return [];
    const rows = grid.map(({ settings, ndcg, chosen }) => [
      ...Object.values(settings).map((value) => (typeof value === 'string' ? value : JSON.stringify(value))),
      percent(ndcg),
      chosen ? 'chosen' : '',
    ]);
    const header = [...Object.keys(grid[0].settings), `NDCG@${mainCutoff}`, ''];
    return { title: `Settings of ${label}, on the validation part`, header, rows };
  });
}

export function tablesOf(evaluation: Evaluation): Table[] {
  return [
    ...gridTables(evaluation),
    ...rankingsOf(evaluation).flatMap(([ranking, figuresOf]) =>
      evaluation.cutoffs.map((k) => accuracyTable(evaluation, ranking, figuresOf, k)),
    ),
    ...explanationTables(evaluation),
  ];
}
