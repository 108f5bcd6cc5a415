// An Open edX data package, or the same tables from its database. There may be one file for each run.
import { InputError } from '../../core/errors.js';
import { isBlank, parseFlag, quote } from '../cells.js';
import type { Columns } from '../reader/rows/headings.js';
import { checkTime } from '../reader/enrolments/times.js';
import { optional, required, type ImportJob, type Take } from './job.js';

const ESCAPES: Record<string, string> = { t: '\t', n: '\n', r: '\r', N: '' };
const RUN = /^(?:(?:course|ccx)-v1:)?([^+/]+)[+/]([^+/]+)[+/]./;
const USER = required('user_id', 'hash_id');

/** A data package puts the run before a table's name and the site after it; a database client adds a date. */
function fileOf(table: string): RegExp {
  return new RegExp(String.raw`(^|[-_. ])${table}(-.*|[_ ]*\(?\d.*)?\.(sql|tsv|txt|csv|xlsx)$`, 'i');
}

function plainCell(cell: string): string {
  if (/^".*"$/.test(cell)) return cell.slice(1, -1).replaceAll('""', '"');
  return cell === 'NULL' ? '' : cell.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

function splitLine(text: string): string[] {
  return text.split('\t').map(plainCell);
}

async function readTable<Role extends string>(
  job: ImportJob,
  table: string,
  columns: Columns<Role>,
  take: Take<Role>,
): Promise<void> {
  for (const path of await job.find(fileOf(table))) {
    await job.read(
      /\.(csv(\.gz)?|xlsx)$/i.test(path) ? await job.open(path) : job.plain(path, splitLine),
      columns,
      take,
    );
  }
}

/** `course-v1:org+course+run` and `org/course/run` are both runs of `org+course`. */
function parseRun(id: string): { course: string; org: string } {
  const [, org, code] = RUN.exec(id) ?? [];
  if (!org) throw new InputError(`${quote(id)} is not a course id such as course-v1:org+course+run.`);
  return { course: `${org}+${code}`, org };
}

/** Users are numbers, which a data frame with a blank in it saves as 12.0. */
function userKey(user: string, scope: string): string {
  return `${user.replace(/\.0+$/, '')}\0${scope}`;
}

/** Keys of a user with the course or organisation that they have a role in, or with nothing for the whole site. */
async function readStaff(job: ImportJob): Promise<Set<string>> {
  const staff = new Set<string>();
  const columns = { user: USER, run: optional('course_id'), org: optional('org') };
  await readTable(job, 'student_courseaccessrole', columns, ({ user, run, org }) => {
    if (RUN.test(run)) staff.add(userKey(user, parseRun(run).course));
    else if (isBlank(run) && org) staff.add(userKey(user, org));
  });
  if (staff.size === 0) {
    job.warnings.push(
      `${job.folder} has no student_courseaccessrole file with roles in it, so course staff count as learners.`,
    );
  }
  await readTable(
    job,
    'auth_user',
    { user: required('id', 'hash_id'), isStaff: optional('is_staff') },
    (row) => {
      if (parseFlag(row.isStaff, 'is_staff')) staff.add(userKey(row.user, ''));
    },
  );
  return staff;
}

/** Each course's name in its newest run, by the run's start or else by the year in its id. */
async function readNames(job: ImportJob): Promise<Map<string, string>> {
  const runs: { course: string; name: string; age: string }[] = [];
  const columns = {
    id: required('id'),
    name: optional('display_name'),
    start: optional('start', 'start_date'),
  };
  await readTable(job, 'course_overviews_courseoverview', columns, ({ id, name, start }) => {
    const date = /^\d{4}-.*/.exec(start)?.[0] ?? /(20\d\d)[^+/]*$/.exec(id)?.[1] ?? '';
    if (name) runs.push({ course: parseRun(id).course, name, age: `${date} ${id}` });
  });
  return new Map(runs.sort((a, b) => (a.age < b.age ? -1 : 1)).map(({ course, name }) => [course, name]));
}

/** Keys of a user with a run that they did not pass. An auditor's `audit_notpassing` says only that they audited. */
async function readFailures(job: ImportJob): Promise<Set<string>> {
  const failures = new Set<string>();
  const columns = { user: USER, run: required('course_id'), status: required('status') };
  await readTable(job, 'certificates_generatedcertificate', columns, ({ user, run, status }) => {
    if (status.toLowerCase() === 'notpassing') failures.add(userKey(user, run));
  });
  return failures;
}

export async function importOpenEdx(job: ImportJob): Promise<void> {
  await job.need(fileOf('student_courseenrollment'), 'student_courseenrollment file');
  const staff = await readStaff(job);
  const names = await readNames(job);
  const failures = await readFailures(job);

  const orgs = new Map<string, string>();
  const enrol = job.start('enrolments', [
    'user',
    'course',
    'time',
    ...(failures.size > 0 ? ['outcome'] : []),
  ]);
  const columns = {
    user: USER,
    run: required('course_id'),
    active: required('is_active'),
    time: optional('created'),
  };
  await readTable(job, 'student_courseenrollment', columns, ({ user, run, active, time }, drop) => {
    const { course, org } = parseRun(run);
    if ([course, org, ''].some((scope) => staff.has(userKey(user, scope)))) return drop('staff');
    const failed = failures.has(userKey(user, run));
    if (!parseFlag(active, 'is_active') && !failed) return drop('unenrolled');
    orgs.set(course, org);
    enrol(user, course, checkTime(time), ...(failures.size > 0 ? [failed ? 'failed' : 'taken'] : []));
  });
  const write = job.start('courses', ['course', 'name', 'school']);
  for (const [course, org] of orgs) write(course, names.get(course), org);
}
