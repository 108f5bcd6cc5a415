import { callback, listOf, oneOf, recordOf, string, whole, type Given } from '../../core/options.js';

export const DATE_ORDERS = ['day-first', 'month-first', 'year-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const OUTCOME_NAMES = ['taken', 'failed', 'not-taken'] as const;
export type OutcomeName = (typeof OUTCOME_NAMES)[number];

/** What a column of the courses file can hold. column-kinds.ts tells them apart. */
export const COLUMN_KINDS = [
  'id',
  'attribute',
  'bracket-list',
  'comma-list',
  'semicolon-list',
  'flag',
  'number',
  'decimal-comma',
  'seconds',
  'minutes',
  'hours',
  'days',
  'weeks',
  'months',
  'years',
  'status',
  'visible',
  'hidden',
  'text',
  'date',
  'address',
  'note',
  'unique',
  'learners',
  'empty',
  'ignored',
] as const;
export type ColumnKind = (typeof COLUMN_KINDS)[number];

export const READ_OPTIONS = {
  encoding: { ...string(), description: 'Encoding of text files that are not UTF-8, such as windows-1252' },
  dateOrder: { ...oneOf(DATE_ORDERS), description: 'How to read a date such as 03/04/2024' },
  userColumn: { ...string(), description: 'Heading of the column that holds the learner' },
  courseColumn: { ...string(), description: 'Heading of the column that holds the course' },
  timeColumn: { ...string(), description: 'Heading of the column that holds the time, or none' },
  outcomeColumn: { ...string(), description: 'Heading of the one column that says how it went, or none' },
  outcomes: {
    ...recordOf(oneOf(OUTCOME_NAMES)),
    flag: 'outcome',
    description: 'What a status or rating means, as VALUE=taken, failed or not-taken; may be repeated',
  },
  columnKinds: {
    ...recordOf(oneOf(COLUMN_KINDS)),
    flag: 'column-kind',
    description: 'What a course column holds, as NAME=KIND, such as skills=comma-list; may be repeated',
  },
  keepColumns: { ...listOf(string()), description: 'Course columns to use even if they look like free text' },
  ignoreColumns: { ...listOf(string()), description: 'Course columns to leave out' },
  minEnrolments: { ...whole(0), description: 'Leave out learners with fewer courses' },
  minConceptCourses: { ...whole(0), description: 'Leave out concepts that fewer courses cover' },
  /** Told of rows and columns that were left out. */
  onWarning: callback<string>(),
};

export type ReadOptions = Given<typeof READ_OPTIONS>;

/** What a column of the enrolments holds: no outcomes, outcomes by name, or ratings on a scale. */
export type OutcomeRule = 'none' | 'words' | [lowest: number, highest: number];
/** By the column's bare name. */
export type OutcomeRules = Record<string, OutcomeRule>;

/** How data was read. A model keeps it, so that an update reads in the same way. */
export interface ReadRules {
  options: Omit<ReadOptions, 'onWarning'>;
  /** The ColumnKind of each column of the courses file and each type of the edges file, by its name. */
  kinds: Record<string, string>;
  outcomes?: OutcomeRules;
  /** The order that its dates were found to have, for a later file in which no date settles it. */
  dateOrder?: DateOrder;
  /** Whether the courses file has a column that says which are retired. */
  marksRetired?: boolean;
  /** Hashes of the words and values that were learners' ids, which stay out after those learners have left. */
  hiddenIds?: number[];
}
