// The names that a column goes by, and which heading of a file is which column.
import { InputError } from '../../../core/errors.js';
import { bareName, columnName, quote } from '../../cells.js';

export interface Column {
  /** Patterns for a heading's bare name, the surest first. Two headings that fit the same one are ambiguous. */
  names: RegExp[];
  optional?: boolean;
  /** By default, a column that is not optional holds one value in each row. */
  holds?: 'anything';
  /** Whether a cell looks right for it, to choose among several headings. */
  fits?: (cell: string) => boolean;
  /** Whether a heading that is in doubt is this column, by the first cells under it. */
  admits?: (heading: string, cells: string[]) => boolean;
  /** The option that names this column, and the heading that it was given. */
  option?: { flag: string; heading: string | undefined };
}

export type Columns<Role extends string> = Record<Role, Column>;

/** The place of each column in a row, or -1. */
export type Places<Role extends string> = Record<Role, number>;

const PERSON = '(user|learner|student|member|participant|pupil|trainee)';

export const USER = [
  new RegExp(`^(${PERSON}(id|no|number|key|uuid)?|uid|sisuserid|(employee|person|customer)(id|no|number)?)$`),
  /^(username|login|loginid)$/,
];
export const COURSE = [
  /^((course|item)(id|key|uuid)?|cid|iid|siscourseid)$/,
  /^(coursecode|courseno|coursenumber|(class|module)(id|code)?)$/,
];
/** A time's heading may end in its zone or unit, as in `Enrolled at (UTC)`. */
export const TIME = [
  'time|timestamp|ts|datetime|date|enroll?(ed|ment)?(at|on|date|time|timestamp)|date(of)?enroll?(ed|ment)',
  'created(at|on|date)?|timecreated|(start|registration|signup)(date|time)|(started|registered|joined)(at|on)?',
  'enroll?ed|when|completed(at|on)|completiondate|eventtime|unixtime|epoch',
].map((names) => new RegExp(`^(${names})(utc|gmt|local|iso|unix|epoch|ms|s|seconds)?$`));
export const POSITION = [/^position$/, /^(pos|order|sequence|seq)$/];

const LEARNERS = new RegExp(`^(enroll?ed)?(${PERSON}s?(ids?|names?|emails?)?|uid)$`);

/** Whether a type of node, or a column of the catalogue, says by its name that it holds learners. */
export function namesLearners(name: string): boolean {
  return LEARNERS.test(bareName(name));
}

/** The type of node that a heading names. Views are joined by `video`, however it is spelled. */
export function typeName(heading: string): string {
  return /^videos?(ids?)?$/.test(bareName(heading)) ? 'video' : columnName(heading);
}

/** Puts the heading that an option names first, for a file that need not use it. */
export function preferring(heading: string | undefined, names: RegExp[]): RegExp[] {
  return heading === undefined ? names : [new RegExp(`^${bareName(heading)}$`), ...names];
}

/** The places of the headings that could be a column, a list for each of its names. */
function ranks(headings: string[], { names, option }: Column): number[][] {
  const placesOf = (matches: (heading: string) => boolean): number[] =>
    headings.flatMap((heading, place) => (matches(heading) ? [place] : []));
  const chosen = option?.heading;
  const tests =
    chosen === undefined
      ? names.map((name) => (heading: string) => heading.length < 100 && name.test(bareName(heading)))
      : [
          (heading: string) => heading.trim() === chosen,
          (heading: string) => bareName(heading) === bareName(chosen),
        ];
  return tests.map(placesOf);
}

/** The surest first. */
export function candidates(headings: string[], column: Column): number[] {
  return ranks(headings, column).flat();
}

/** The surest headings, passing over any whose cells fit far worse than another's. */
function bestPlaces(headings: string[], column: Column, sample: string[][]): number[] {
  const fit = (place: number): number => sample.filter((cells) => column.fits?.(cells[place] ?? '')).length;
  const most = Math.max(...candidates(headings, column).map(fit));
  const fitting = ranks(headings, column).map((places) => places.filter((place) => 2 * fit(place) >= most));
  return fitting.find((places) => places.length > 0) ?? [];
}

/** The headings, with those that cannot be this column made blank. */
function admitted(headings: string[], { admits, option }: Column, sample: string[][]): string[] {
  if (!admits || option?.heading !== undefined) return headings;
  const cellsAt = (place: number): string[] => sample.map((cells) => cells[place] ?? '');
  return headings.map((heading, place) => (admits(heading, cellsAt(place)) ? heading : ''));
}

/** The columns that must be among these headings and are not. */
export function missingColumns<Role extends string>(headings: string[], columns: Columns<Role>): Role[] {
  return (Object.keys(columns) as Role[]).filter((role) => {
    const needed = !columns[role].optional || columns[role].option?.heading !== undefined;
    return needed && candidates(headings, columns[role]).length === 0;
  });
}

/** `sample` is some rows below the headings. An optional column gives way to one that is listed before it. */
export function findPlaces<Role extends string>(
  headings: string[],
  columns: Columns<Role>,
  sample: string[][],
): Places<Role> {
  const free = [...headings];
  const places = Object.entries<Column>(columns).map(([role, column]) => {
    const found = bestPlaces(admitted(column.optional ? free : headings, column, sample), column, sample);
    if (found.length === 1) free[found[0]] = '';
    if (found.length < 2) return [role, found[0] ?? -1];
    const names = found.map((place) => quote(headings[place])).join(' and ');
    const remedy = column.option ? `Choose one with ${column.option.flag}.` : 'Rename all but one.';
    throw new InputError(`${names} could each be the ${role} column. ${remedy}`);
  });
  return Object.fromEntries(places) as Places<Role>;
}
