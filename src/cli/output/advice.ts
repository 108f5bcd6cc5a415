// Explanations and plans for the command line.
import { formatCount } from '../../data/limits.js';
import { csvLine } from '../../data/write-csv.js';
import { RANK_DEPTH, type Explanation } from '../../model/explain.js';
import type { Recommendation } from '../../model/lists.js';
import { Lookup } from '../../model/lookup.js';
import type { Model } from '../../model/model.js';
import { LIST_OPTIONS, type Query } from '../../model/query-options.js';
import { filtersOf } from '../query-options.js';
import { listTable, titleOf, type ListFormat } from './lists.js';
import { alignColumns } from './table.js';
import { printable } from './terminal.js';

/** Of a long history's contributions, a table shows this many from each end. */
const SHOWN = 5;

const inWords = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

function missingOf(model: Model, { missing }: Explanation): string {
  const lookup = new Lookup(model.share());
  return inWords(
    missing.map((course) => titleOf({ course, name: model.course(lookup.course(course)).name })),
  );
}

/** For a course that nothing blocks and that has no rank. A list holds one run of a course. */
function outranked(model: Model, { course }: Explanation, query: Query): string {
  const lookup = new Lookup(model.share());
  const { firstRun } = model.share().catalogue;
  const list = firstRun ? model.recommend({ ...query, k: RANK_DEPTH, offset: 0, reasons: 0 }) : [];
  const place = list.findIndex(
    (other) => firstRun?.[lookup.course(other.course)] === firstRun?.[lookup.course(course)],
  );
  if (place >= 0) return `another run of it, ${list[place].course}, is number ${place + 1}`;
  return `nothing blocks it, but it is not among the first ${formatCount(RANK_DEPTH)}`;
}

function whyNot(model: Model, explanation: Explanation, query: Query): string {
  const { course, blockedBy, rank } = explanation;
  switch (blockedBy) {
    case 'taken':
      return `${model.share().catalogue.firstRun ? 'it, or another run of it,' : 'it'} has been taken or attempted already`;
    case 'retired':
      return 'it is retired';
    case 'filter': {
      const flags = filtersOf(query).filter(
        ([, fields]) => model.explain(course, { history: [], ...fields }).blockedBy === 'filter',
      );
      return `it is left out by ${inWords(flags.map(([flag]) => flag))}`;
    }
    case 'prerequisites':
      return `it needs ${missingOf(model, explanation)} first`;
    case 'surpassed':
      return 'it is a prerequisite of a course that has been taken already';
    case null:
      if (rank === null) return outranked(model, explanation, query);
      return `nothing blocks it, but it is number ${rank}, and the list ends at ${endOf(query)}`;
  }
}

function endOf({ k = LIST_OPTIONS.k.default, offset = 0 }: Query): number {
  return offset + k;
}

function contributionLines({ contributions }: Explanation): string[] {
  const lines = alignColumns(contributions.map((source) => [source.effect.toFixed(3), titleOf(source)]));
  if (lines.length > 2 * SHOWN + 1)
    lines.splice(SHOWN, lines.length - 2 * SHOWN, `(${lines.length - 2 * SHOWN} more)`);
  return lines;
}

export function explanationTable(model: Model, explanation: Explanation, query: Query): string {
  const { rank, score, boost, blockedBy, missing, reasons } = explanation;
  const who = query.user ?? 'this history';
  const verdict =
    rank !== null && rank <= endOf(query)
      ? `is number ${rank} for ${who}`
      : `is not recommended for ${who}: ${whyNot(model, explanation, query)}`;
  const section = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [`  ${heading}`, ...lines.map((line) => `        ${line}`)];
  const lacks = missing.length > 0 && (blockedBy === null || blockedBy === 'filter');
  const lines = [
    `${titleOf(explanation)} ${verdict}.`,
    ...(lacks ? [`  It needs ${missingOf(model, explanation)} first.`] : []),
    `  Its score is ${score.toFixed(3)}${boost ? `, and its boost ${+boost.toPrecision(6)}` : ''}.`,
    ...section(
      'Reasons:',
      reasons.map(({ text }) => text),
    ),
    ...section('What each course of the history adds to the score:', contributionLines(explanation)),
  ];
  return `${lines.map(printable).join('\n')}\n\n`;
}

/** A row for each contribution, or one row if there is none. */
function explanationCsv(explanation: Explanation, user = ''): string {
  const { course, name, score, boost, rank, blockedBy, missing, reasons, contributions } = explanation;
  const shared = {
    user,
    rank,
    course,
    name: printable(name),
    score,
    ...Object.fromEntries([0, 1, 2].map((i) => [`reason_${i + 1}`, printable(reasons[i]?.text ?? '')])),
    ...(boost !== undefined && { boost }),
    blocked_by: blockedBy,
    missing: missing.join('|'),
  };
  const own =
    contributions.length > 0 ? contributions.map((source) => [source.course, source.effect]) : [['', '']];
  const rows = own.map((cells) => [...Object.values(shared), ...cells]);
  return [[...Object.keys(shared), 'history_course', 'effect'], ...rows].map(csvLine).join('');
}

export function formatExplanation(
  model: Model,
  explanation: Explanation,
  query: Query,
  format: ListFormat,
): string {
  if (format === 'table') return explanationTable(model, explanation, query);
  if (format === 'csv') return explanationCsv(explanation, query.user);
  return `${JSON.stringify({ user: query.user ?? null, ...explanation })}\n`;
}

export function planTable(plan: Recommendation[], who = 'this history'): string {
  return listTable(`The way to ${titleOf(plan[plan.length - 1])} for ${who}`, plan);
}
