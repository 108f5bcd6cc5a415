// Files or rows in, one Dataset out.
import { accessOfFiles } from '../core/access.js';
import { InputError } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import { sharedArray } from '../core/tensors.js';
import { enrolmentFields, type CourseColumns, type Dataset } from './dataset.js';
import type { ReadReport, FileReport } from './reader/report.js';
import { readCourses, type Courses } from './reader/courses.js';
import { readEdges } from './reader/edges.js';
import { readEnrolments } from './reader/enrolments.js';
import { Facts, type Graph } from './reader/facts.js';
import { removeRareConcepts } from './reader/filters.js';
import { buildEnrolments } from './reader/histories.js';
import { Kinds } from './reader/kinds.js';
import { LearnerIds } from './reader/learner-ids.js';
import { Lookalikes } from './reader/lookalikes.js';
import { READ_OPTIONS, type ReadOptions, type ReadRules } from './reader/options.js';
import { cycleWarnings } from './reader/prerequisites.js';
import { openSource, type DataSource, type Tables } from './reader/source.js';
import { readViews } from './reader/views.js';
import { packTexts, textAt, textCount, type Ids } from './texts.js';

export type { Row } from './cells.js';
export type { ReadOptions } from './reader/options.js';
export type { DataRows, DataSource } from './reader/source.js';

export interface Reading {
  data: Dataset;
  files: FileReport[];
  /** Every file that was read, each part too. */
  paths: string[];
  warnings: string[];
}

/** What a model remembers of an earlier reading, which stands in place of judging anew. */
export interface Known extends ReadRules {
  /** The model's learners, so that their ids are caught in a file that does not enrol them. */
  learners?: Ids;
}

type CourseFields = CourseColumns & Pick<Dataset, 'names' | 'numericColumns'>;

interface GraphReading extends Graph, CourseFields {
  reports: (ReadReport | undefined)[];
  /** Warnings of facts that were taken out. */
  removals: string[];
}

function describeCourses(places: Uint32Array, courses?: Courses): CourseFields {
  const names = new Array<string>(places.length).fill('');
  const retired = sharedArray(Uint8Array, places.length);
  const listed = sharedArray(Uint8Array, places.length);
  courses?.names.forEach((name, course) => {
    names[places[course]] = name;
    listed[places[course]] = 1;
  });
  courses?.retired.forEach((course) => (retired[places[course]] = 1));
  const numericColumns = [...(courses?.numbers.keys() ?? [])].sort();
  const numbers = sharedArray(Float64Array, numericColumns.length * places.length).fill(NaN);
  numericColumns.forEach((name, column) => {
    const start = column * places.length;
    courses?.numbers.get(name)?.forEach((number, course) => (numbers[start + places[course]] = number));
  });
  return { names: packTexts(names), retired, listed, numericColumns, numbers };
}

/** Reads the courses and the edges. */
async function readGraph(
  tables: Tables,
  facts: Facts,
  kinds: Kinds,
  options: ReadOptions,
): Promise<GraphReading> {
  const enrolled = facts.courseIds.ids.length;
  // Edges come first, since a column whose type they use is kept whatever it holds.
  const edges = tables.edges && (await readEdges(tables.edges, facts));
  kinds.settleTypes(facts);
  const courses = tables.courses && (await readCourses(tables.courses, facts, kinds, options));
  if (courses?.names.size && ![...courses.names.keys()].some((course) => course < enrolled)) {
    courses.report.warn(
      'nobody is enrolled in any of its courses. Check that both files write ids alike, leading zeros too.',
    );
  }
  const removals = [
    ...kinds.removeLearners(facts),
    ...(options.minConceptCourses ? removeRareConcepts(facts, options.minConceptCourses) : []),
  ];
  const graph = facts.finish();
  return {
    ...graph,
    ...describeCourses(graph.coursePlaces, courses),
    reports: [courses?.report, edges],
    removals,
  };
}

/** The data, with a report of what became of each file's rows and columns. `known` is from an earlier reading. */
export async function readSource(
  source: DataSource,
  options: ReadOptions = {},
  known?: Known,
): Promise<Reading> {
  checkOptions('reading', READ_OPTIONS, options);
  const warnings: string[] = [];
  const tables = await openSource(source, (message) => warnings.push(message), options.encoding);
  const facts = new Facts();
  const enrolments = await readEnrolments(tables.enrolments, facts.courseIds, options, known?.outcomes);
  const learners = new LearnerIds(enrolments.learnerIds.ids, known?.learners);
  const kinds = new Kinds(options, learners, known?.kinds);
  const { coursePlaces, reports, removals, ...graph } = await readGraph(tables, facts, kinds, options);
  const built = buildEnrolments(enrolments, coursePlaces, options.minEnrolments);
  const offsets = sharedArray(Uint32Array, built.enrolments.offsets.length);
  const { onWarning, ...chosen } = options;
  const data: Dataset = {
    ...graph,
    learners: built.learners,
    ...enrolmentFields(built.enrolments),
    views: { offsets, values: sharedArray(Uint32Array, 0) },
    rules: { options: chosen, kinds: kinds.record(), outcomes: enrolments.outcomeRules },
  };
  const paths = Object.values(tables).flatMap((table) => table.paths ?? table.name);
  if (typeof source === 'string') data.access = await accessOfFiles(paths);
  const viewed = tables.views && (await readViews(tables.views, data, options.userColumn));
  if (viewed) data.views = viewed.views;

  const all = [enrolments.report, ...reports, viewed?.report].filter((report) => report !== undefined);
  const empty = typeof source === 'string' && all.find(({ summary }) => summary.columns.length === 0);
  if (empty) throw new InputError(`${empty.summary.file} is empty. Export it again, or remove it.`);
  warnings.push(...all.flatMap((report) => report.warnings), ...removals);
  warnings.push(...learners.warnings, ...cycleWarnings(data));
  for (const { name, ids } of data.types) {
    warnings.push(...new Lookalikes(textCount(ids), (i) => textAt(ids, i)).warnings(name));
  }
  for (const warning of warnings) onWarning?.(warning);
  return { data, files: all.map(({ summary }) => summary), paths, warnings };
}

/** Reads a data folder, one enrolments file, or rows in memory. Throws an InputError for what it cannot read. */
export async function readData(source: DataSource, options?: ReadOptions): Promise<Dataset> {
  return (await readSource(source, options)).data;
}
