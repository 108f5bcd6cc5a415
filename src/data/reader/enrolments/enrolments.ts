import { InputError } from '../../../core/errors.js';
import { bareName, flagOf, isBlank, parseNumber, quote } from '../../cells.js';
import type { EnrolmentColumns } from '../../enrolments.js';
import { formatCount } from '../../limits.js';
import { placeIn, type Table } from '../../tables/table.js';
import type { ReadReport } from '../rows/report.js';
import { Growing } from '../growing.js';
import { COURSE, POSITION, TIME, USER, type Columns } from '../rows/headings.js';
import { Numbering } from '../numbering.js';
import type { ReadOptions, ReadRules } from '../options.js';
import { OutcomeColumns } from './outcomes.js';
import { PositionColumn } from './positions.js';
import { readRows } from '../rows/rows.js';
import { isCount, isDate, TimeColumn } from './times.js';

/** The enrolments file a column at a time, with ids numbered as they were first met. */
export interface EnrolmentRows extends EnrolmentColumns {
  report: ReadReport;
  learnerIds: Numbering;
  learners: Uint32Array;
  rules: Pick<ReadRules, 'outcomes' | 'dateOrder'>;
}

/** Headings with some addition that only their own system knows, such as `start_time_DI`. */
const LONGER_TIME = ['enroll?(ed|ment)?', 'regist(ered|ration)|signup', 'start(ed)?'].map(
  (event) => new RegExp(`^(${event})(date|time|dt|ts)`),
);

/** `registered` may be a date, a flag or a head count. Only a heading that plainly says time is believed. */
function admitsTime(heading: string, cells: string[]): boolean {
  const name = bareName(heading);
  const isUsual = TIME.some((usual) => usual.test(name));
  if (!isUsual && !LONGER_TIME.some((longer) => longer.test(name))) return false;
  const filled = cells.filter((cell) => !isBlank(cell));
  if (filled.length === 0) return isUsual;
  if (isUsual && /time|date|^(ts|epoch)/.test(name))
    return !filled.every((cell) => flagOf(cell) !== undefined && !/\d/.test(cell));
  return isUsual ? !filled.every(isFlagOrCount) : filled.every(isDate);
}

function isFlagOrCount(cell: string): boolean {
  return flagOf(cell) !== undefined || cell === '-1' || isCount(parseNumber(cell));
}

function enrolmentColumns(
  options: ReadOptions,
): Columns<'user' | 'course' | 'time' | 'position' | 'outcome'> {
  const { outcomeColumn } = options;
  const timed = options.timeColumn !== 'none';
  return {
    user: { names: USER, option: { flag: '--user-column', heading: options.userColumn } },
    course: { names: COURSE, option: { flag: '--course-column', heading: options.courseColumn } },
    time: {
      names: timed ? [...TIME, ...LONGER_TIME] : [],
      optional: true,
      fits: (cell) => !isFlagOrCount(cell),
      admits: admitsTime,
      option: { flag: '--time-column', heading: timed ? options.timeColumn : undefined },
    },
    position: { names: timed ? POSITION : [], optional: true },
    // There may be several, which OutcomeColumns finds unless one is named.
    outcome: {
      names: [],
      optional: true,
      option: { flag: '--outcome-column', heading: outcomeColumn === 'none' ? undefined : outcomeColumn },
    },
  };
}

/** Makes each blank the oldest. A column that is mostly blank says too little about order. */
function fillBlanks(column: Float64Array, role: string, report: ReadReport): Float64Array | undefined {
  let blanks = 0;
  for (let row = 0; row < column.length; row++) if (Number.isNaN(column[row])) blanks++;
  if (blanks === column.length) return undefined;
  if (blanks === 0) return column;
  const usable = blanks <= column.length / 2;
  const outcome = usable ? 'They count as the oldest' : 'The column is left out';
  report.warn(`some rows (${formatCount(blanks)}) have no ${role}. ${outcome}.`);
  return usable ? column.map((value) => (Number.isNaN(value) ? -Infinity : value)) : undefined;
}

function orderOf(
  timeColumn: TimeColumn,
  positionColumn: PositionColumn,
  place: (line: number) => string,
  report: ReadReport,
): Pick<EnrolmentColumns, 'times' | 'positions'> {
  const times = fillBlanks(timeColumn.finish(place), 'time', report);
  const positions = fillBlanks(positionColumn.finish(place, report), 'position', report);
  // Steps are no moments in 1970. They stand in for times only where positions must order their ties.
  if (!timeColumn.holdsCounts || positions) return { times, positions };
  return { times: undefined, positions: times?.map((time) => time / 1000) };
}

/** Points out what is read without fault, but is probably not what was meant. */
function warnOfTraps(
  { report, times, positions, learnerIds }: EnrolmentRows,
  courseIds: Numbering,
  options: ReadOptions,
): void {
  const time = report.summary.columns.find(
    ({ heading, takenAs }) => !takenAs && /date|time|start|datum|fecha|时间|日期/.test(bareName(heading)),
  )?.heading;
  if (time && !times && !positions && !options.timeColumn) {
    report.warn(`the enrolments have no order. If ${quote(time)} gives it, name it with --time-column.`);
  }
  for (const { ids } of [learnerIds, courseIds]) {
    const blank = ids.find(isBlank);
    if (blank) report.warn(`${quote(blank)} is read as an id. If it means none, remove those rows.`);
    const rounded = ids.find((id) => /^\d[.,]\d{1,5}E\+\d\d$/.test(id));
    if (rounded)
      report.warn(`a spreadsheet seems to have rounded ids, such as ${rounded}. Export them as text.`);
  }
}

/** `known` is how an earlier file was read. */
export async function readEnrolments(
  table: Table,
  courseIds: Numbering,
  options: ReadOptions,
  known?: ReadRules,
): Promise<EnrolmentRows> {
  const learnerIds = new Numbering();
  const [learners, courses] = [new Growing(Uint32Array), new Growing(Uint32Array)];
  const times = new TimeColumn(options.dateOrder, known?.dateOrder);
  const positions = new PositionColumn();
  let outcomes: OutcomeColumns | undefined;

  const report = await readRows(table, enrolmentColumns(options), (at, report) => {
    const own = (outcomes = new OutcomeColumns(report, at.outcome, options, known?.outcomes));
    return (cells, line) => {
      learners.push(learnerIds.add(cells[at.user]));
      courses.push(courseIds.add(cells[at.course]));
      if (at.time >= 0) times.add(cells[at.time], line);
      if (at.position >= 0) positions.add(cells[at.position], line);
      own.add(cells, line);
    };
  });
  const place = (line: number): string => placeIn(table, line);
  const enrolments = {
    report,
    learnerIds,
    learners: learners.items,
    courses: courses.items,
    outcomes: outcomes?.finish(courses.length, place) ?? new Uint8Array(),
    ...orderOf(times, positions, place, report),
    rules: { outcomes: outcomes?.rules ?? known?.outcomes, dateOrder: times.usual },
  };
  warnOfTraps(enrolments, courseIds, options);
  return enrolments;
}

export function requireEnrolments({ learners, report: { summary } }: EnrolmentRows): void {
  if (learners.length > 0) return;
  const reasons = summary.notes.map(({ reason }) => reason).join(' or ');
  const fault = reasons ? `has only rows with ${reasons}` : 'is empty';
  throw new InputError(
    `${summary.file} ${fault}. It needs a row with a user and a course for each enrolment.`,
  );
}
