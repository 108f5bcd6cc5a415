// A Canvas SIS export or provisioning report. users.csv is never opened.
import { InputError } from '../../core/errors.js';
import { bareName } from '../cells.js';
import type { Columns } from '../reader/rows/headings.js';
import { checkTime, latestTime } from '../reader/enrolments/times.js';
import { listFiles, onlyOne, tableNamed } from '../tables/open.js';
import { append, optional, required, unchecked, words, type ImportJob, type Take } from './job.js';

const STUDENT = /student|learner/i;
const NOT_STUDENT =
  /view|teach|assistant|observer|grader|marker|tutor|mentor|instructor|designer|(?<![a-z])ta(?![a-z])/i;
const ENROLLED = /^(active|completed|concluded)$/i;
const ENDED = /^(completed|concluded)$/i;
const UNPUBLISHED = /^unpublished$/i;
const DELETED = /^deleted$/i;
/** The account in which Canvas puts what teachers make for themselves. */
const CATCH_ALL = /^manually.created courses$/i;
const CATALOGUE_CODE = /^\p{Lu}{2,}[ _-]?(?!(19|20)\d\d\b)\d{3}/u;
const TERM_MARK = /\(.*?\)|\b(spring|summer|fall|autumn|winter|(sp|su|fa|wi)\d\d|(19|20)\d\d([-/]\d+)?)\b/gi;

/** One term's offering of a course. */
interface Run {
  id: string;
  code: string;
  name: string;
  account: string;
  status: string;
  start: string;
  /** In milliseconds since 1970, or NaN. */
  end: number;
  /** The id of the course that this one's content is copied from. */
  blueprint: string;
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

/** The name of each account that is a department, and nothing for the others. */
async function readDepartments(job: ImportJob): Promise<(account: string) => string> {
  const accounts = new Map<string, { name: string; parent: string }>();
  const columns = {
    id: unchecked('account_id'),
    canvasId: optional('canvas_account_id'),
    name: optional('name'),
    parent: optional('canvas_parent_id'),
  };
  await readFile(job, /^accounts$/i, columns, (row, drop) =>
    row.id || row.canvasId ? accounts.set(idOf(row.id, row.canvasId), row) : drop('no id'),
  );
  const hasParents = [...accounts.values()].some(({ parent }) => parent);
  return (id) => {
    const account = accounts.get(id);
    // A report lists every account but the root, or lists that with no parent.
    if (!account) return hasParents || id.startsWith('canvas:') ? '' : id;
    return (hasParents && !account.parent) || CATCH_ALL.test(account.name) ? '' : account.name || id;
  };
}

async function readTerms(job: ImportJob): Promise<Map<string, Pick<Run, 'start' | 'end'>>> {
  const terms = new Map<string, Pick<Run, 'start' | 'end'>>();
  const columns = {
    id: unchecked('term_id'),
    canvasId: optional('canvas_term_id'),
    start: optional('start_date'),
    end: optional('end_date'),
    role: optional('date_override_enrollment_type'),
  };
  await readFile(job, /^terms$/i, columns, ({ id, canvasId, start, end, role }, drop) => {
    if (!id && !canvasId) return drop('no id');
    if (role) return drop("one role's own dates");
    terms.set(idOf(id, canvasId), { start: checkTime(start), end: latestTime(end) });
  });
  return terms;
}

async function readRuns(job: ImportJob): Promise<Map<string, Run>> {
  const terms = await readTerms(job);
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
    end: optional('end_date'),
    term: optional('term_id'),
    canvasTerm: optional('canvas_term_id'),
    blueprint: optional('blueprint_course_id'),
  };
  await readFile(job, /^courses$/i, columns, (row, drop) => {
    const id = idOf(row.id, row.canvasId);
    if (!id) return drop('no id');
    const term = terms.get(idOf(row.term, row.canvasTerm));
    const start = checkTime(row.start) || (term?.start ?? '');
    const end = latestTime(row.end) || (term?.end ?? NaN);
    runs.set(id, { ...row, id, account: idOf(row.account, row.canvasAccount), start, end });
  });
  return runs;
}

/**
 * What the runs of one course share. Where nobody gives a code, Canvas takes the title's first word and the next
 * that has a digit. Many courses share such a code, so their titles must agree too, but for the term.
 */
function courseKey({ id, code, name, account }: Run): string {
  if (!code) return id;
  const [first, ...rest] = words(name);
  const made = [first, `${first} ${rest.find((word) => /\d/.test(word))}`];
  if (!made.includes(code) || CATALOGUE_CODE.test(code)) return `${account}\0${code}`;
  return `${account}\0\0${bareName(name.replace(TERM_MARK, '')) || name}`;
}

/** Runs with no start come last, in the export's order. */
function byStart(a: Run, b: Run): number {
  return (Date.parse(a.start) || Infinity) - (Date.parse(b.start) || Infinity) || 0;
}

/** Runs of one course go under the earliest's id: new ones keep it. */
async function importCourses(job: ImportJob, runs: Map<string, Run>): Promise<Map<string, string>> {
  const departmentOf = await readDepartments(job);
  const live = [...runs.values()].filter(({ status }) => !DELETED.test(status));
  const courses = new Map<string, Run[]>();
  for (const run of live.sort(byStart)) append(courses, courseKey(run), run);
  const blueprints = new Set(live.map(({ blueprint }) => blueprint));
  const now = Date.now();
  const isDraft = ({ id, status }: Run): boolean => UNPUBLISHED.test(status) || blueprints.has(id);
  const isOpen = (run: Run): boolean => !ENDED.test(run.status) && !(run.end < now) && !isDraft(run);
  // An export of past terms alone does not say what is still offered.
  const current = live.some(isOpen);
  const write = job.start('courses', ['course', 'name', 'department', 'retired']);
  const courseOf = new Map<string, string>();
  for (const own of courses.values()) {
    const { name, code, account } = own.findLast(isOpen) ?? own[0];
    const retired = current ? !own.some(isOpen) : own.every(isDraft);
    write(own[0].id, name || code, [departmentOf(account)], retired);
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
