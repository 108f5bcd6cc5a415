// Runs the manual's Moodle queries in SQLite, on the columns of Moodle's schema that they use.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readSource } from '../../dist/data/read.js';
import { folderOf, plainData } from '../support/plain-data.js';

const [STUDENT, TEACHER] = [5, 3];

/** Each table's columns, and then its rows. */
const SITE: Record<string, [string, ...string[]]> = {
  user: [
    'id, deleted, suspended, lastaccess',
    ...[1, 2, 3, 4, 5].map((id) => `${id}, 0, 0, 1700000000`),
    '6, 1, 0, 0',
    '7, 0, 1, 0',
  ],
  course: [
    'id, category, fullname, visible, enddate',
    "1, 0, 'Front page', 1, 0",
    "10, 1, 'Algebra', 1, 1650000000",
    "11, 1, 'Calculus', 1, 1800000000",
    "12, 1, 'Hidden', 0, 0",
  ],
  course_categories: ['id, name', "1, 'Maths'"],
  context: ['id, contextlevel, instanceid', '110, 50, 10', '111, 50, 11', '112, 30, 10'],
  role: ['id, archetype', `${STUDENT}, 'student'`, `${TEACHER}, 'editingteacher'`],
  role_assignments: [
    'userid, contextid, roleid',
    ...[1, 2, 3, 4, 5, 6, 7].map((user) => `${user}, 110, ${STUDENT}`),
    ...[1, 2].map((user) => `${user}, 111, ${STUDENT}`),
    `5, 110, ${TEACHER}`,
  ],
  // The second method of Algebra is disabled.
  enrol: ['id, courseid, status', '20, 10, 0', '21, 10, 1', '22, 11, 0'],
  user_enrolments: [
    'userid, enrolid, status, timecreated',
    ...[1, 2, 5, 6, 7].map((user) => `${user}, 20, 0, 1640000000`),
    ...[1, 2].map((user) => `${user}, 22, 0, 1630000000`),
    '3, 21, 0, 1640000000',
    '4, 20, 1, 1640000000',
  ],
  grade_items: [
    'id, courseid, itemtype, gradepass',
    "30, 10, 'course', 50",
    "31, 10, 'mod', 50",
    "32, 11, 'course', 50",
  ],
  // Learner 2 failed Algebra, and is behind in Calculus, which has not ended.
  grade_grades: ['itemid, userid, finalgrade', '30, 1, 50', '31, 1, 10', '30, 2, 49.5', '32, 2, 10'],
  tag: ['id, rawname', "1, 'limits'", "2, 'proofs'"],
  tag_instance: [
    'tagid, itemid, itemtype',
    "1, 11, 'course'",
    "2, 11, 'course'",
    "2, 10, 'course'",
    "1, 10, 'user'",
  ],
};

function runQuery(query: string): string {
  const tables = Object.entries(SITE).map(
    ([name, [columns, ...rows]]) =>
      `CREATE TABLE mdl_${name} (${columns}); INSERT INTO mdl_${name} VALUES (${rows.join('), (')});`,
  );
  return execFileSync('sqlite3', ['-bail', '-csv', '-header'], {
    input: [...tables, query].join('\n'),
    encoding: 'utf8',
  });
}

test("the manual's queries give a data folder of active students", async () => {
  const manual = readFileSync(new URL('../../docs/importing.md', import.meta.url), 'utf8');
  const [enrolments, courses] = Array.from(manual.matchAll(/```sql\n(.*?)```/gs), ([, query]) =>
    runQuery(query),
  );
  const { data, warnings } = await readSource(
    folderOf({ 'enrolments.csv': enrolments, 'courses.csv': courses }),
  );
  const { histories, names, retired, facts } = plainData(data);
  assert.equal(
    [histories, data.enrolments.courses.length, warnings],
    [{ 1: ['11', '10'], 2: ['11'] }, 4, []],
  );
  assert.equal([names, retired], [{ 10: 'Algebra', 11: 'Calculus', 12: 'Hidden' }, ['12']]);
  assert.equal(
    facts.filter((fact) => fact.includes('concept')),
    [
      'course:10 concept concept:proofs',
      'course:11 concept concept:limits',
      'course:11 concept concept:proofs',
    ],
  );
});

test.run();
