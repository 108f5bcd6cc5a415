// What the reader made of each file, in words.
import type { Inspection } from '../../data/inspect.js';
import { formatCount } from '../../data/limits.js';
import type { FileReport } from '../../data/reader/rows/report.js';
import { alignColumns, formatTable } from './table.js';
import { printable } from './terminal.js';

const UNLINKED_SHOWN = 10;

function indented(rows: string[][]): string {
  return alignColumns(rows)
    .map((line) => `  ${line}\n`)
    .join('');
}

export function formatRowNotes({ file, rows, notes }: FileReport): string {
  const lines = notes.map(({ action, reason, rows, line }) => [
    `${formatCount(rows)} ${action}`,
    line ? `${reason} (first on line ${line})` : reason,
  ]);
  return `${printable(file)}: ${formatCount(rows)} rows\n${indented(lines)}`;
}

function formatFile(report: FileReport): string {
  const columns = report.columns.map(({ heading, kind, takenAs, leftOut }) => [
    `column "${heading}"`,
    ...(report.columns.some((column) => column.kind) ? [kind ?? ''] : []),
    takenAs ?? `left out: ${leftOut}`,
  ]);
  return formatRowNotes(report) + indented(columns);
}

function formatSummary(report: Inspection): string {
  const { period, historyLength, retired, failed, unlinked } = report;
  const order = period
    ? `by time, from ${period.from.slice(0, 10)} to ${period.to.slice(0, 10)}`
    : report.ordered
      ? 'by position'
      : 'none, so a model learns what belongs together and not what comes next';
  const examples =
    unlinked.slice(0, UNLINKED_SHOWN).join(', ') + (unlinked.length > UNLINKED_SHOWN ? ', …' : '');
  const rows = [
    ['Learners', formatCount(report.learners)],
    ['Courses', formatCount(report.courses) + (retired ? ` (${formatCount(retired)} retired)` : '')],
    ['Enrolments', formatCount(report.enrolments) + (failed ? ` (${formatCount(failed)} went badly)` : '')],
    ...(report.views ? [['Views', formatCount(report.views)]] : []),
    [
      'Histories',
      `${historyLength.shortest} to ${historyLength.longest} courses, median ${historyLength.median}`,
    ],
    ['Order', order],
    [
      'Unlinked courses',
      unlinked.length ? `${formatCount(unlinked.length)}, which no path can reach: ${examples}` : 'none',
    ],
  ];
  return `${alignColumns(rows).join('\n')}\n`;
}

export function formatInspection(report: Inspection): string {
  const relations = report.relations.map(({ name, from, to, facts, values }) => [
    name,
    `${from.join(', ')} → ${to.join(', ')}`,
    formatCount(facts),
    formatCount(values),
  ]);
  return [
    formatSummary(report),
    relations.length
      ? formatTable(['Relation', 'Links', 'Facts', 'Values'], relations)
      : 'There are no relations.\n',
    ...report.files.map(formatFile),
    ...(report.unread.length ? [`Not read:\n${indented(report.unread.map((file) => [file]))}`] : []),
  ].join('\n');
}
