// The built-in sample: a synthetic catalogue, and synthetic learners who work through its tracks.
import { Random } from '../../core/random.js';
import type { DataRows } from '../reader/rows/source.js';
import { TRACKS, type Track } from './tracks.js';

export type DemoCourse = {
  course: string;
  name: string;
  track: string;
  level: string;
  teacher: string;
  concept: string;
  prerequisite: string;
};

export type DemoEnrolment = { user: string; course: string; time: string };

export interface DemoCatalogue extends DataRows {
  enrolments: DemoEnrolment[];
  courses: DemoCourse[];
}

const LEARNERS = 1500;
const LEVELS = ['beginner', 'intermediate', 'advanced'];
const TEACHERS_A_TRACK = 2;
const START = Date.UTC(2023, 0, 1);
const DAY = 86_400_000;

function courseId(track: Track, place: number): string {
  return `${track.code}${100 + place}`;
}

function coursesOf(track: Track, number: number): DemoCourse[] {
  return track.courses.map(([name, concept, ...prerequisites], i) => ({
    course: courseId(track, i + 1),
    name,
    track: track.name,
    level: LEVELS[i < 2 ? 0 : i < 7 ? 1 : 2],
    teacher: `Sample Teacher ${String.fromCharCode(65 + TEACHERS_A_TRACK * number + (i % TEACHERS_A_TRACK))}`,
    concept,
    prerequisite: prerequisites.map((place) => courseId(track, place)).join('|'),
  }));
}

/** The place of one weight, each as likely as it is heavy. */
function draw(random: Random, weights: number[]): number {
  let left = random.uniform() * weights.reduce((sum, weight) => sum + weight);
  return Math.max(
    0,
    weights.findIndex((weight) => (left -= weight) < 0),
  );
}

/** The earlier an item, the likelier; the more `flatness`, the less so. */
function drawEarly<T>(random: Random, items: readonly T[], flatness: number): T {
  const weights = items.map((_, rank) => 1 / (rank + flatness));
  return items[draw(random, weights)];
}

/** How much more likely each course makes each other one to come next. */
function findPulls(courses: DemoCourse[]): number[][] {
  const concepts = courses.map(({ concept }) => concept.split('|'));
  return courses.map((last, from) =>
    courses.map((next, to) => {
      const shared = concepts[from].filter((concept) => concepts[to].includes(concept)).length;
      return (
        1 +
        3 * shared +
        (next.prerequisite.includes(last.course) ? 5 : 0) +
        Number(next.teacher === last.teacher)
      );
    }),
  );
}

/** A learner starts in one track and drifts to a second, mostly taking prerequisites first. */
function drawHistory(random: Random, courses: DemoCourse[], pulls: number[][]): string[] {
  const home = drawEarly(random, TRACKS, 4);
  const code = drawEarly(random, home.leadsTo, 1);
  const second = TRACKS.find((track) => track.code === code);
  const length = 3 + random.below(5) + random.below(5);
  const prerequisites = courses.map(({ prerequisite }) => prerequisite.split('|').filter(Boolean));
  const history: string[] = [];
  for (let last = -1; history.length < length;) {
    const weights = courses.map(({ course, track, level }, i) => {
      if (history.includes(course)) return 0;
      const interest = track === home.name ? 1 : track === second?.name ? 0.04 * history.length : 0.006;
      const ready = prerequisites[i].every((id) => history.includes(id)) ? 1 : 0.03;
      return interest * ready * (level === LEVELS[0] ? 2 : 1) * (last < 0 ? 1 : pulls[last][i]);
    });
    last = draw(random, weights);
    history.push(courses[last].course);
  }
  return history;
}

/** Rows for `readData` or `writeData`: 100 courses, such as PY101, and the learners U_1 to U_1500. */
export function demoCatalogue(seed = 1): DemoCatalogue {
  const courses = TRACKS.flatMap(coursesOf);
  const pulls = findPulls(courses);
  const enrolments = Array.from({ length: LEARNERS }, (_, learner) => {
    const random = new Random(seed, 'demo', learner);
    let time = START + random.below(500) * DAY;
    return drawHistory(random, courses, pulls).map((course) => {
      time += (7 + random.below(60)) * DAY;
      return { user: `U_${learner + 1}`, course, time: new Date(time).toISOString().slice(0, 10) };
    });
  }).flat();
  return { enrolments, courses };
}
