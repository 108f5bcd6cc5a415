// MOOCCube as it is published: JSON Lines in entities/, and tab-separated pairs (also named .json) in relations/.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { bareName, splitValues } from '../cells.js';
import { checkTime } from '../reader/enrolments/times.js';
import { append, optional, required, unchecked, type BareFormat, type ImportJob, type Take } from './job.js';

/** Each column of courses.csv, and the file of pairs that it comes from. */
const COLUMNS = {
  teacher: 'teacher-course',
  school: 'school-course',
  concept: 'course-concept',
  video: 'course-video',
};

/** The files of pairs that go to edges.csv, as head type, relation and tail type. */
const EDGES = {
  'video-concept': ['video', 'covers', 'concept'],
  'concept-field': ['concept', 'field', 'field'],
  'prerequisite-dependency': ['concept', 'prerequisite_of', 'concept'],
  'school-teacher': ['school', 'employs', 'teacher'],
};

function pathOf(job: ImportJob, folder: string, name: string): string | undefined {
  return ['json', 'json.gz'].map((ending) => join(job.folder, folder, `${name}.${ending}`)).find(existsSync);
}

/** Split on tabs alone: teachers' ids hold spaces. */
async function readPairs(job: ImportJob, name: string, take: Take<'left' | 'right'>): Promise<void> {
  const path = pathOf(job, 'relations', name);
  const heading = new RegExp(`^(${name.replace('-', '|')})s?(id)?$`);
  const format: BareFormat<'left' | 'right'> = {
    roles: ['left', 'right'],
    split: (text) => text.trimEnd().split('\t'),
    isRow: (cells) => cells.length > 1 && !cells.every((cell) => heading.test(bareName(cell))),
    expected: 'two ids with a tab between them',
  };
  if (path) await job.readBare(path, format, take);
}

/** Writes courses.csv, and returns the test for whether a course is kept. */
async function importCourses(job: ImportJob): Promise<(course: string) => boolean> {
  const names = new Map<string, string>();
  const path = pathOf(job, 'entities', 'course');
  const columns = { course: required('id'), name: optional('name') };
  if (path) await job.read(await job.open(path), columns, ({ course, name }) => names.set(course, name));

  const values: Record<string, Map<string, string[]>> = {};
  for (const [column, file] of Object.entries(COLUMNS)) {
    values[column] = new Map();
    await readPairs(job, file, ({ left, right }) => {
      const [course, value] = file.startsWith('course-') ? [left, right] : [right, left];
      append(values[column], course, value);
      if (!names.has(course)) names.set(course, '');
    });
  }
  const isKept = (course: string): boolean => !job.options.withSchool || values.school.has(course);
  const write = job.start('courses', ['course', 'name', ...Object.keys(values)]);
  for (const [course, name] of names) {
    if (isKept(course)) write(course, name, ...Object.values(values).map((lists) => lists.get(course)));
  }
  return isKept;
}

/** Only user.json has times. Its `name` is a person's, and is never read. */
async function importEnrolments(job: ImportJob, isKept: (course: string) => boolean): Promise<void> {
  const write = job.start('enrolments', ['user', 'course', 'time']);
  const enrol = (user: string, course: string, time: string, drop: (reason: string) => void): void =>
    isKept(course) ? write(user, course, checkTime(time)) : drop('an enrolment in a course with no school');
  const path = pathOf(job, 'entities', 'user');
  if (!path) return readPairs(job, 'user-course', ({ left, right }, drop) => enrol(left, right, '', drop));

  const columns = {
    user: required('id'),
    courses: unchecked('course_order'),
    times: optional('enroll_time'),
  };
  await job.read(await job.open(path), columns, (row, drop) => {
    const [courses, times] = [splitValues(row.courses), splitValues(row.times)];
    if (times.length > 0 && times.length !== courses.length) {
      throw new InputError('course_order and enroll_time differ in length. Give each course one time.');
    }
    courses.forEach((course, i) => enrol(row.user, course, times[i], drop));
  });
}

export async function importMoocCube(job: ImportJob): Promise<void> {
  if (!pathOf(job, 'entities', 'user') && !pathOf(job, 'relations', 'user-course')) {
    throw new InputError(
      `${job.folder} has no entities/user.json. Give the folder that holds entities and relations.`,
    );
  }
  await importEnrolments(job, await importCourses(job));
  const addEdge = job.startEdges();
  for (const [file, [headType, relation, tailType]] of Object.entries(EDGES)) {
    await readPairs(job, file, ({ left, right }) => addEdge(headType, left, relation, tailType, right));
  }
  const addView = job.start('views', ['user', 'video']);
  await readPairs(job, 'user-video', ({ left, right }) => addView(left, right));
}
