// A Canvas SIS export or provisioning report. users.csv is never opened.
import { InputError } from '../../core/errors.js';
import type { Columns } from '../reader/headings.js';
import { checkTime } from '../reader/times.js';
import { listFiles, onlyOne, tableNamed } from '../tables/open.js';
import { append, optional, required, unchecked, type ImportJob, type Take } from './job.js';

const STUDENT = /student|learner/i;
const NOT_STUDENT =
  /view|teach|assistant|observer|grader|marker|tutor|mentor|instructor|designer|(?<![a-z])ta(?![a-z])/i;
const ENROLLED = /^(active|completed|concluded)$/i;
const ENDED = /^(completed|concluded)$/i;
const UNPUBLISHED = /^unpublished$/i;
const DELETED = /^deleted$/i;

/** One term's offering of a course. */
interface Run {
  id: string;
  code: string;
  name: string;
  account: string;
  status: string;
  start: string;
}

/** What was made by hand in Canvas has no SIS id, only Canvas's own. */
function idOf(sisId: string, canvasId: string): string {
  return sisId || (canvasId && `canvas:${canvasId}`);
}

/** Returns whether the export has such a file. */
async function readFile<Role extends string>(
  job: ImportJob,
  name: RegExp,
  columns: Columns<Role>,
  take: Take<Role>,
): Promise<boolean> {
  const path = onlyOne(await listFiles(job.folder, tableNamed(name)));
  if (path) await job.read(await job.open(path), columns, take);
  return path !== undefined;
}

async function readLookup(
  job: ImportJob,
  kind: string,
  column: string,
  check = (value: string): string => value,
): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  const columns = {
    id: unchecked(`${kind}_id`),
    canvasId: optional(`canvas_${kind}_id`),
    value: optional(column),
  };
  await readFile(job, new RegExp(`^${kind}s$`, 'i'), columns, ({ id, canvasId, value }, drop) =>
    id || canvasId ? values.set(idOf(id, canvasId), check(value)) : drop('no id'),
  );
  return values;
}

async function readRuns(job: ImportJob): Promise<Map<string, Run>> {
  const termStarts = await readLookup(job, 'term', 'start_date', checkTime);
  const runs = new Map<string, Run>();
  const columns = {
    id: unchecked('course_id'),
    canvasId: optional('canvas_course_id'),
    code: optional('short_name'),
    name: optional('long_name'),
    account: optional('account_id'),
    canvasAccount: optional('canvas_account_id'),
    status: optional('status'),
    start: optional('start_date'),
    term: optional('term_id'),
    canvasTerm: optional('canvas_term_id'),
  };
  await readFile(job, /^courses$/i, columns, (row, drop) => {
    const id = idOf(row.id, row.canvasId);
    if (!id) return drop('no id');
    const start = checkTime(row.start) || (termStarts.get(idOf(row.term, row.canvasTerm)) ?? '');
    runs.set(id, { ...row, id, account: idOf(row.account, row.canvasAccount), start });
  });
  return runs;
}

/** Runs with no start come last, in the export's order. */
function byStart(a: Run, b: Run): number {
  return (Date.parse(a.start) || Infinity) - (Date.parse(b.start) || Infinity) || 0;
}

/** Runs with the same short name in one account are one course, under the earliest's id: new ones keep it. */
async function importCourses(job: ImportJob, runs: Map<string, Run>): Promise<Map<string, string>> {
  const accounts = await readLookup(job, 'account', 'name');
  const live = [...runs.values()].filter(({ status }) => !DELETED.test(status));
  const courses = new Map<string, Run[]>();
  for (const run of live.sort(byStart))
    append(courses, run.code ? `${run.account}\0${run.code}` : run.id, run);
  const isDraft = ({ status }: Run): boolean => UNPUBLISHED.test(status);
  const isOpen = (run: Run): boolean => !ENDED.test(run.status) && !isDraft(run);
  // An export of past terms alone does not say what is still offered.
  const current = live.some(isOpen);
  const write = job.start('courses', ['course', 'name', 'department', 'retired']);
  const courseOf = new Map<string, string>();
  for (const own of courses.values()) {
    const { name, code, account } = own.findLast(isOpen) ?? own[0];
    const retired = current ? !own.some(isOpen) : own.every(isDraft);
    write(own[0].id, name || code, [accounts.get(account) || account], retired);
    for (const { id } of own) courseOf.set(id, own[0].id);
  }
  return courseOf;
}

async function readSections(job: ImportJob): Promise<Map<string, { course: string; status: string }>> {
  const sections = new Map<string, { course: string; status: string }>();
  const columns = {
    id: unchecked('section_id'),
    canvasId: optional('canvas_section_id'),
    course: unchecked('course_id'),
    canvasCourse: optional('canvas_course_id'),
    status: optional('status'),
  };
  await readFile(job, /^sections$/i, columns, ({ id, canvasId, course, canvasCourse, status }, drop) =>
    id || canvasId
      ? sections.set(idOf(id, canvasId), { course: idOf(course, canvasCourse), status })
      : drop('no id'),
  );
  return sections;
}

export async function importCanvas(job: ImportJob): Promise<void> {
  const runs = await readRuns(job);
  const courseOf = await importCourses(job, runs);
  const sections = await readSections(job);

  const enrol = job.start('enrolments', ['user', 'course', 'time']);
  const columns = {
    user: unchecked('user_id'),
    canvasUser: optional('canvas_user_id'),
    role: required('base_role_type', 'role'),
    status: required('status'),
    course: optional('course_id'),
    canvasCourse: optional('canvas_course_id'),
    section: optional('section_id'),
    canvasSection: optional('canvas_section_id'),
    time: optional('created_at', 'start_date'),
  };
  const found = await readFile(job, /^enroll?ments$/i, columns, (row, drop) => {
    const [user, sectionId] = [idOf(row.user, row.canvasUser), idOf(row.section, row.canvasSection)];
    const section = sections.get(sectionId);
    const id = idOf(row.course, row.canvasCourse) || section?.course;
    if (!user) return drop('no user');
    if (!STUDENT.test(row.role) || NOT_STUDENT.test(row.role)) return drop('not a student');
    if (!ENROLLED.test(row.status)) return drop('withdrawn, or never started');
    if (!id)
      return drop(sectionId ? 'only a section, whose course needs a row in sections.csv' : 'no course');
    const run = runs.get(id);
    if (DELETED.test(run?.status ?? '') || DELETED.test(section?.status ?? ''))
      return drop('a deleted course or section');
    enrol(user, courseOf.get(id) ?? id, checkTime(row.time) || run?.start);
  });
  if (!found)
    throw new InputError(`${job.folder} has no enrollments.csv. Unzip the export, and give its folder.`);
}
