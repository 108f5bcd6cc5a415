// A model as plain data, and its file.
import type { Catalogue } from '../data/catalogue.js';
import { courseCount, learnerCount, nodeCount, type Relation, type Vocabulary } from '../data/dataset.js';
import type { ReadOptions } from '../data/reader/options.js';
import { textCount, type Ids, type Texts } from '../data/texts.js';
import { listCount } from '../core/ragged.js';
import { damaged, readTensorFile, writeTensorFile, type FileFormat } from '../core/safetensors.js';
import type { Tensors } from '../core/tensors.js';
import type { LogEntry } from '../methods/method.js';

export type Selection = Pick<
  ReadOptions,
  'keepColumns' | 'ignoreColumns' | 'minEnrolments' | 'minConceptCourses'
>;

export interface ModelInfo {
  method: string;
  /** The native ranker that serves it. */
  ranker: string;
  /** Every setting, defaults included. */
  config: object;
  seed: number;
  /** The training curves. */
  log: LogEntry[];
  /** The command line's choice of columns and learners, for it to make again in an update. */
  selection?: Selection;
}

/** All its arrays are in shared memory, so it passes to a worker thread without a copy. */
export interface StoredModel {
  info: ModelInfo;
  vocabulary: Vocabulary;
  catalogue: Catalogue;
  tensors: Tensors;
}

type Rules = Pick<Catalogue, 'ordered' | 'prerequisite' | 'minLearners'>;

interface Metadata {
  info: ModelInfo;
  types: string[];
  relations: Relation[];
  rules: Rules;
}

type Arrays = {
  learners: Ids;
  names: Texts;
  types: Record<string, Ids>;
  catalogue: Omit<Catalogue, keyof Rules>;
  method?: Tensors;
};

export const MODEL_FORMAT: FileFormat = { kind: 'model', version: 1 };

export function writeModel(
  path: string,
  { info, vocabulary, catalogue, tensors }: StoredModel,
): Promise<void> {
  const { learners, names, types, relations } = vocabulary;
  const { ordered, prerequisite, minLearners, ...index } = catalogue;
  const rules = { ordered, prerequisite, minLearners };
  const ids = Object.fromEntries(types.map((type, i) => [i, type.ids]));
  return writeTensorFile<Metadata>(path, MODEL_FORMAT, {
    metadata: { info, types: types.map(({ name }) => name), relations, rules },
    tensors: { learners, names, types: ids, catalogue: index, method: tensors } satisfies Arrays,
  });
}

function assemble({ info, relations, rules, ...metadata }: Metadata, arrays: Arrays): StoredModel {
  let nodes = 0;
  const types = metadata.types.map((name, i) => {
    const type = { name, first: nodes, ids: arrays.types[i] };
    nodes += textCount(type.ids);
    return type;
  });
  return {
    info,
    vocabulary: { learners: arrays.learners, names: arrays.names, types, relations },
    catalogue: { ...arrays.catalogue, ...rules },
    tensors: arrays.method ?? {},
  };
}

function isTexts({ bytes, offsets }: Texts): boolean {
  return bytes instanceof Uint8Array && offsets instanceof Uint32Array && offsets.at(-1) === bytes.length;
}

/** What JavaScript relies on. The addon checks the catalogue's and the method's arrays when it opens them. */
function isConsistent({ info, vocabulary, catalogue }: StoredModel): boolean {
  const { learners, names, types, relations } = vocabulary;
  const tables = [learners, ...types.map(({ ids }) => ids)];
  return (
    [info.method, ...types.map(({ name }) => name), ...relations.map(({ name }) => name)].every(
      (name) => typeof name === 'string',
    ) &&
    tables.every((ids) => isTexts(ids) && ids.slots instanceof Uint32Array) &&
    isTexts(names) &&
    textCount(names) === courseCount(vocabulary) &&
    catalogue.retired.length === courseCount(vocabulary) &&
    listCount(catalogue.histories) === learnerCount(vocabulary) &&
    catalogue.facts.offsets.length === nodeCount(vocabulary) + 1
  );
}

export async function readModel(path: string): Promise<StoredModel> {
  const { metadata, tensors } = await readTensorFile<Metadata>(path, MODEL_FORMAT);
  try {
    const stored = assemble(metadata, tensors as Arrays);
    if (isConsistent(stored)) return stored;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error; // a missing part
  }
  throw damaged(path, MODEL_FORMAT, 'Its tables do not fit together.');
}
