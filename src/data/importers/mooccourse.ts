// MOOCCourse as it is published: data.csv, and in Data/ the same enrolments as lines of user, course and 1.
import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { fileError } from '../../core/files.js';
import { checkTime } from '../reader/enrolments/times.js';
import { fields, optional, required, type BareFormat, type ImportJob } from './job.js';

const RATINGS: BareFormat<'user' | 'course'> = {
  roles: ['user', 'course'],
  split: (text) => fields(text).slice(0, 2),
  isRow: (cells) => cells.length === 2 && cells.every((cell) => /\d/.test(cell)),
  expected: "a user's number and a course's",
};

/** Only data.csv has times, names and categories. It is published in GB18030, and often saved again as UTF-8. */
async function importTable(job: ImportJob, path: string): Promise<void> {
  const bytes = await readFile(path).catch((error: unknown) =>
    Promise.reject(fileError('read', path, error)),
  );
  const table = await job.open(path, isUtf8(bytes) ? 'utf-8' : 'gb18030');
  const enrol = job.start('enrolments', ['user', 'course', 'time']);
  const describe = job.start('courses', ['course', 'name', 'category']);
  const described = new Set<string>();
  const columns = {
    user: required('stu_id'),
    course: required('course_index'),
    time: optional('time'),
    name: optional('name'),
    category: optional('type'),
  };
  await job.read(table, columns, ({ user, course, time, name, category }) => {
    enrol(user, course, checkTime(time));
    if (!described.has(course)) describe(course, name, [category]);
    described.add(course);
  });
}

async function importRatings(job: ImportJob, folder: string): Promise<void> {
  const paths = await job.find(/\.rating$/, folder);
  if (paths.length === 0) {
    throw new InputError(
      `${job.folder} has no data.csv or mooc.train.rating. Check the folder and the format's name.`,
    );
  }
  const whole = paths.filter((path) => basename(path).includes('.all.'));
  const enrol = job.start('enrolments', ['user', 'course']);
  for (const path of whole.length > 0 ? whole : paths) {
    await job.readBare(path, RATINGS, ({ user, course }) => enrol(user, course));
  }
}

export async function importMoocCourse(job: ImportJob): Promise<void> {
  const above = basename(resolve(job.folder)) === 'Data' ? [join(job.folder, '..', 'data.csv')] : [];
  const [path] = [...(await job.find(/^data\.csv$/i)), ...above.filter(existsSync)];
  if (path) return importTable(job, path);
  const below = join(job.folder, 'Data');
  return importRatings(job, existsSync(below) ? below : job.folder);
}
