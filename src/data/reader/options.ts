import { InputError } from '../../core/errors.js';

export const DATE_ORDERS = ['day-first', 'month-first', 'year-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** Each has a command-line option of the same name: `userColumn` is `--user-column`. */
export interface ReadOptions {
  /** Of text files without a byte-order mark, as the WHATWG names it. UTF-8 by default. */
  encoding?: string;
  /** How to read 03/04/2024 where no other date in the column settles it. */
  dateOrder?: DateOrder;
  /** The heading of the learner's column, where it is unusual or two columns could be it. */
  userColumn?: string;
  courseColumn?: string;
  /** As above; `none` reads the enrolments as unordered. */
  timeColumn?: string;
  /** Columns of the courses file to take as relations even if they look like free text or ids. */
  keepColumns?: readonly string[];
  /** Columns of the courses file to leave out. */
  ignoreColumns?: readonly string[];
  /** Leaves out learners with fewer courses. */
  minEnrolments?: number;
  /** Leaves out concepts that fewer courses cover. */
  minConceptCourses?: number;
  /** Told of rows and columns that were left out. */
  onWarning?: (message: string) => void;
}

/** How data was read. A model keeps it, so that an update reads in the same way. */
export interface ReadRules {
  options: Omit<ReadOptions, 'onWarning'>;
  /** What each column of the courses file was judged to hold, by its name. */
  kinds: Record<string, string>;
}

type Check = [expected: string, passes: (value: unknown) => boolean];

const text: Check = ['a string', (value) => typeof value === 'string'];
const texts: Check = ['a list of strings', (value) => Array.isArray(value) && value.every(text[1])];
const count: Check = ['a whole number, 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0];

const CHECKS: Record<keyof ReadOptions, Check> = {
  encoding: text,
  dateOrder: [DATE_ORDERS.join(' or '), (value) => DATE_ORDERS.includes(value as DateOrder)],
  userColumn: text,
  courseColumn: text,
  timeColumn: text,
  keepColumns: texts,
  ignoreColumns: texts,
  minEnrolments: count,
  minConceptCourses: count,
  onWarning: ['a function', (value) => typeof value === 'function'],
};

export function checkOptions(options: ReadOptions): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(CHECKS, name)) {
      throw new InputError(`Unknown option ${name}. The reader takes ${Object.keys(CHECKS).join(', ')}.`);
    }
    const [expected, passes] = CHECKS[name as keyof ReadOptions];
    if (value !== undefined && !passes(value)) throw new InputError(`${name} must be ${expected}.`);
  }
}
