// The reader's options, for every command that takes DATA.
import type { InferredOptionTypes, Options } from 'yargs';
import type { Dataset } from '../data/dataset.js';
import { DATE_ORDERS, type ReadOptions } from '../data/reader/options.js';
import { commaList } from './options.js';
import { warn } from './output/terminal.js';

const one = { group: 'Reading the data:', requiresArg: true } as const;
const text = { ...one, type: 'string' } as const;
const count = { ...one, type: 'number' } as const;
const list = { ...one, ...commaList } as const;

/** For `yargs.options`. */
export const dataOptions = {
  encoding: { ...text, describe: 'Encoding of text files that are not UTF-8, such as windows-1252' },
  'date-order': { ...one, choices: DATE_ORDERS, describe: 'How to read a date such as 03/04/2024' },
  'user-column': { ...text, describe: 'Heading of the column that holds the learner' },
  'course-column': { ...text, describe: 'Heading of the column that holds the course' },
  'time-column': { ...text, describe: 'Heading of the column that holds the time, or none' },
  'keep-columns': { ...list, describe: 'Course columns to use even if they look like free text' },
  'ignore-columns': { ...list, describe: 'Course columns to leave out' },
  'min-enrolments': { ...count, describe: 'Leave out learners with fewer courses' },
  'min-concept-courses': { ...count, describe: 'Leave out concepts that fewer courses cover' },
} as const satisfies Record<string, Options>;

export type DataArguments = InferredOptionTypes<typeof dataOptions>;

/** Only those that were given. */
export function readOptionsOf(args: Partial<DataArguments>): ReadOptions {
  const options: ReadOptions = {
    encoding: args.encoding,
    dateOrder: args['date-order'],
    userColumn: args['user-column'],
    courseColumn: args['course-column'],
    timeColumn: args['time-column'],
    keepColumns: args['keep-columns'],
    ignoreColumns: args['ignore-columns'],
    minEnrolments: args['min-enrolments'],
    minConceptCourses: args['min-concept-courses'],
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/** Reads DATA, with its warnings on standard error. Flags are laid over `remembered`. */
export async function readDataArgument(
  path: string,
  args: Partial<DataArguments>,
  remembered?: ReadOptions,
): Promise<Dataset> {
  const { readData } = await import('../data/read.js');
  return readData(path, { ...remembered, ...readOptionsOf(args), onWarning: warn });
}
