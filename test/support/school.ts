// A small synthetic data set with every kind of fact, and a check of paths that reads its rows directly.
import * as assert from 'uvu/assert';
import { Random } from '../../dist/core/random.js';
import type { PathStep, Recommendation } from '../../dist/index.js';

export interface School {
  enrolments: { user: string; course: string; position?: number }[];
  courses: Record<string, string>[];
  edges: Record<string, string>[];
  views: { user: string; video: string }[];
}

const SUBJECTS = ['maths', 'art', 'law', 'music'];

/** Course c is of subject c % 4. The last course has no enrolments, and c5 is retired. */
export function school({ seed = 1, learners = 120, courses = 40, ordered = true } = {}): School {
  const random = new Random(seed);
  const rows: School = { enrolments: [], courses: [], edges: [], views: [] };
  for (let c = 0; c < courses; c++) {
    const subject = SUBJECTS[c % 4];
    rows.courses.push({
      course: `c${c}`,
      name: `Course ${c}`,
      category: subject,
      teacher: `t${c % 12}`,
      concept: `${subject} ${random.below(3)}|general ${random.below(8)}`,
      prerequisite: c >= 8 && c % 3 === 0 ? `c${c - 4}` : '',
      video: c < 6 ? `v${c}a|v${c}b` : '',
      retired: String(c === 5),
    });
    const covers = { relation: 'covers', tail_type: 'concept', tail: `${subject} 0` };
    if (c < 6) rows.edges.push({ head_type: 'video', head: `v${c}a`, ...covers });
  }
  for (let u = 0; u < learners; u++) {
    const user = `learner-${u}`;
    const history = new Set<number>();
    for (let c = (u % 4) + 4 * random.below(3), steps = 2 + random.below(8); steps > 0; steps--) {
      history.add(c % (courses - 1));
      c = random.uniform() < 0.15 ? random.below(courses) : c + 4 * (1 + random.below(2));
    }
    [...history].forEach((c, position) => {
      rows.enrolments.push({ user, course: `c${c}`, ...(ordered && { position }) });
      if (c < 6) rows.views.push({ user, video: `v${c}a` });
    });
  }
  return rows;
}

export class Truth {
  readonly histories = new Map<string, string[]>();
  readonly #facts = new Set<string>();
  readonly #rows: School;

  constructor(rows: School) {
    this.#rows = rows;
    for (const { user, course } of rows.enrolments) {
      this.histories.set(user, [...(this.histories.get(user) ?? []), course]);
    }
    for (const row of rows.courses) {
      for (const [column, cell] of Object.entries(row)) {
        const directed = column === 'prerequisite';
        for (const id of cell.split('|'))
          this.#add(`course:${row.course}`, column, `${directed ? 'course' : column}:${id}`, directed);
      }
    }
    for (const { head_type, head, relation, tail_type, tail } of rows.edges) {
      this.#add(`${head_type}:${head}`, relation, `${tail_type}:${tail}`, true);
    }
  }

  #add(head: string, relation: string, tail: string, directed: boolean): void {
    this.#facts.add([head, relation, tail, false].join()).add([tail, relation, head, directed].join());
  }

  values(course: string, column: string): string[] {
    const cell = this.#rows.courses.find((row) => row.course === course)?.[column];
    return cell ? cell.split('|') : [];
  }

  /** The learners who took both, the second at most `within` courses after the first if that is given. */
  count(first: string, second: string, within?: number): number {
    return [...this.histories.values()].filter((history) => {
      const [a, b] = [history.indexOf(first), history.indexOf(second)];
      return a >= 0 && b >= 0 && (within === undefined || (b > a && b - a <= within));
    }).length;
  }

  #checkCount(first: string, second: string, count: number, shown: string): void {
    const sizes = [first, second].map((course) => this.count(course, course));
    assert.ok(count >= 3 && sizes.every((size) => size > 20 || count < size - 1), `not private: ${shown}`);
    assert.ok(5 * count * this.histories.size >= 6 * sizes[0] * sizes[1], `no more than chance: ${shown}`);
  }

  #checkStep(path: PathStep[], i: number): void {
    const [from, step] = [path[i - 1], path[i]];
    const shown = JSON.stringify(path);
    if (step.type === 'learner') {
      assert.equal(step, { relation: 'enrolled', type: 'learner' });
    } else if (from.type === 'learner') {
      assert.is(step.relation, 'enrolled');
      this.#checkCount(
        `${path[i - 2].id}`,
        `${step.id}`,
        this.count(`${path[i - 2].id}`, `${step.id}`),
        shown,
      );
    } else if (step.relation === 'word') {
      const [course, word] = step.type === 'word' ? [from, step] : [step, from];
      const text = ['name', 'description'].flatMap((column) => this.values(`${course.id}`, column)).join(' ');
      assert.ok(text.toLowerCase().includes(`${word.id}`), shown);
    } else if (step.relation === 'taken_with' || step.relation === 'taken_next') {
      const within = step.relation === 'taken_next' ? 3 : undefined;
      const [first, second] = step.reversed ? [step, from] : [from, step];
      assert.is(step.count, this.count(`${first.id}`, `${second.id}`, within), shown);
      assert.is(step.of, this.count(`${from.id}`, `${from.id}`), shown);
      this.#checkCount(`${from.id}`, `${step.id}`, Number(step.count), shown);
    } else {
      const fact = [
        `${from.type}:${from.id}`,
        step.relation,
        `${step.type}:${step.id}`,
        step.reversed === true,
      ];
      assert.ok(this.#facts.has(fact.join()), `not in the data: ${shown}`);
      const { courses } = this.#rows;
      const holders = courses.filter((row) => row[step.type]?.split('|').includes(`${step.id}`)).length;
      assert.ok(holders <= 3 || 4 * holders < courses.length, `too common: ${shown}`);
    }
  }

  checkReasons(history: readonly string[], { course, reasons }: Recommendation): void {
    assert.ok(reasons.length >= 1 && reasons.length <= 3);
    assert.is(
      new Set(reasons.map(({ path }) => JSON.stringify(path))).size,
      reasons.length,
      'a repeated path',
    );
    const counted = reasons.filter(
      ({ path }) => (path.length === 2 && path[1].count) || (path.length === 3 && path[1].type === 'learner'),
    );
    assert.is(new Set(counted.map(({ path }) => path[0].id)).size, counted.length, 'a pair counted twice');
    assert.not.match(JSON.stringify(reasons), /learner-\d|undefined/);
    for (const { text, path } of reasons) {
      assert.ok(text);
      if (path.length === 0) return assert.is(reasons.length, 1);
      const watched = history.flatMap((taken) => this.values(taken, 'video'));
      assert.ok([...history, ...watched].includes(`${path[0].id}`), 'a path starts outside the history');
      assert.is(path.at(-1)?.id, course);
      for (let i = 1; i < path.length; i++) this.#checkStep(path, i);
    }
  }
}
