import type { Unknown } from '../model/lookup.js';

export interface UnknownReport {
  unknownCourses?: string[];
  unknownInterests?: string[];
  unknownValues?: Record<string, string[]>;
}

/** What an answer says of the ids that its query named and the model lacks. */
export function reportOf(unknown: Unknown[]): UnknownReport {
  const courses = new Set<string>();
  const values = new Map<string, Set<string>>();
  for (const { field, id, column } of unknown) {
    if (column !== undefined) values.set(column, (values.get(column) ?? new Set<string>()).add(id));
    else if (field === 'history' || field === 'append') courses.add(id);
  }
  const interests = unknown.filter(({ field }) => field === 'interests').map(({ id }) => id);
  const byColumn = Object.fromEntries(Array.from(values, ([column, ids]) => [column, [...ids]]));
  return {
    ...(courses.size > 0 && { unknownCourses: [...courses] }),
    ...(interests.length > 0 && { unknownInterests: interests }),
    ...(values.size > 0 && { unknownValues: byColumn }),
  };
}
