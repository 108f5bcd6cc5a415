// For whom the page recommends.
import type { CourseEntry } from '../../model/directory.js';
import type { Query } from '../../model/query-options.js';
import type { Api } from './api.js';

export interface Subject {
  user?: string;
  /** The learner's own courses, then those added by hand. */
  courses: CourseEntry[];
  /** They keep their place, so that they can be put back. */
  removed: string[];
  hasAdditions: boolean;
}

export const NEWCOMER: Subject = { courses: [], removed: [], hasAdditions: false };

export async function learnerSubject(api: Api, user: string): Promise<Subject> {
  return { ...NEWCOMER, user, courses: await api.history(user) };
}

export function toggled(subject: Subject, course: string): Subject {
  const others = subject.removed.filter((id) => id !== course);
  return { ...subject, removed: others.length < subject.removed.length ? others : [...others, course] };
}

export function withCourse(subject: Subject, entry: CourseEntry): Subject {
  if (subject.removed.includes(entry.course)) return toggled(subject, entry.course);
  if (subject.courses.some(({ course }) => course === entry.course)) return subject;
  return { ...subject, courses: [...subject.courses, entry], hasAdditions: true };
}

export function isEdited({ hasAdditions, removed }: Subject): boolean {
  return hasAdditions || removed.length > 0;
}

/** An unedited learner is asked for by id, so that the videos they watched count too. */
export function queryOf(subject: Subject): Query {
  const { user, courses, removed } = subject;
  if (user !== undefined && !isEdited(subject)) return { user };
  return { history: courses.map(({ course }) => course).filter((course) => !removed.includes(course)) };
}
