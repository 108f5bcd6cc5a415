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
import { removeLearners, removeRareConcepts } from './reader/filters.js';
import { buildEnrolments } from './reader/histories.js';
import { lookalikeWarnings } from './reader/lookalikes.js';
import type { Numbering } from './reader/numbering.js';
import { READ_OPTIONS, type ReadOptions, type ReadRules } from './reader/options.js';
import { openSource, type DataSource, type Tables } from './reader/source.js';
import { readViews } from './reader/views.js';
import { packTexts } from './texts.js';

export type { Row } from './cells.js';
export type { ReadOptions } from './reader/options.js';
export type { DataRows, DataSource } from './reader/source.js';

export interface Reading {
  data: Dataset;
  files: FileReport[];
  warnings: string[];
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
  return {
    names: packTexts(names),
    retired,
    listed,
    numericColumns: [],
    numbers: sharedArray(Float64Array, 0),
  };
}

/** Reads the courses and the edges. */
async function readGraph(
  tables: Tables,
  facts: Facts,
  learnerIds: Numbering,
  options: ReadOptions,
): Promise<GraphReading> {
  const enrolled = facts.courseIds.ids.length;
  // Edges come first, since a column whose type they use is kept whatever it holds.
  const edges = tables.edges && (await readEdges(tables.edges, facts));
  const courses = tables.courses && (await readCourses(tables.courses, facts, options));
  if (courses?.names.size && ![...courses.names.keys()].some((course) => course < enrolled)) {
    courses.report.warn(
      'nobody is enrolled in any of its courses. Check that both files write ids alike, leading zeros too.',
    );
  }
  const removals = [
    ...removeLearners(facts, learnerIds, options.keepColumns),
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
  known?: ReadRules,
): Promise<Reading> {
  checkOptions('reading', READ_OPTIONS, options);
  const warnings: string[] = [];
  const tables = await openSource(source, (message) => warnings.push(message), options.encoding);
  const facts = new Facts();
  const enrolments = await readEnrolments(tables.enrolments, facts.courseIds, options, known?.outcomes);
  const { coursePlaces, reports, removals, ...graph } = await readGraph(
    tables,
    facts,
    enrolments.learnerIds,
    options,
  );
  const built = buildEnrolments(enrolments, coursePlaces, options.minEnrolments);
  const offsets = sharedArray(Uint32Array, built.enrolments.offsets.length);
  const { onWarning, ...chosen } = options;
  const data: Dataset = {
    ...graph,
    learners: built.learners,
    ...enrolmentFields(built.enrolments),
    views: { offsets, values: sharedArray(Uint32Array, 0) },
    rules: { options: chosen, kinds: {}, outcomes: enrolments.outcomeRules },
  };
  if (typeof source === 'string')
    data.access = await accessOfFiles(Object.values(tables).map(({ name }) => name));
  const viewed = tables.views && (await readViews(tables.views, data, options.userColumn));
  if (viewed) data.views = viewed.views;

  const all = [enrolments.report, ...reports, viewed?.report].filter((report) => report !== undefined);
  const empty = typeof source === 'string' && all.find(({ summary }) => summary.columns.length === 0);
  if (empty) throw new InputError(`${empty.summary.file} is empty. Export it again, or remove it.`);
  warnings.push(...all.flatMap((report) => report.warnings), ...removals);
  warnings.push(...data.types.flatMap(lookalikeWarnings));
  for (const warning of warnings) onWarning?.(warning);
  return { data, files: all.map(({ summary }) => summary), warnings };
}

/** Reads a data folder, one enrolments file, or rows in memory. Throws an InputError for what it cannot read. */
export async function readData(source: DataSource, options?: ReadOptions): Promise<Dataset> {
  return (await readSource(source, options)).data;
}
