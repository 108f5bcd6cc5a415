// The wording of reasons. native/cpu/serving/sentences.cpp chooses a template and fills it.
import { columnName } from '../data/cells.js';
import { checkRecord, reject } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import type { Vocabulary } from '../data/dataset.js';
import { packTexts, type Texts } from '../data/texts.js';
import { pathRelations } from './labels.js';

/** `shared.TYPE` words one type of attribute, such as `shared.teacher`. */
export const DEFAULT_TEMPLATES = {
  takenWith: '{count} of the {of} learners who took {from} also took {to}.',
  takenNext: 'Often taken soon after {from}: {count} of its {of} learners went on to it.',
  learner: 'A learner who took {from} also took {to}.',
  shared: 'Same {type} as {from}: {via}.',
  'shared.concept': 'Like {from}, it covers {via}.',
  'shared.topic': 'Like {from}, it covers {via}.',
  sharedPrerequisite: 'Like {from}, it builds on {via}.',
  sharedFact: 'Like {from}, it is linked to {via} by "{relation}".',
  requires: 'It builds on {from}, which is its prerequisite.',
  requiredBy: 'It is a prerequisite of {from}.',
  fact: 'It is linked to {from} by "{relation}".',
  chain: 'It is linked to {from} through {via}.',
  anonymous: 'a learner',
  popular: 'Popular: {count} learners took it.',
  filler: 'It completes the list.',
  unlinked: 'The model scored it for this history, but has no path to show.',
};

export type TemplateName = keyof typeof DEFAULT_TEMPLATES;
export type Templates = Partial<Record<TemplateName | `shared.${string}`, string>>;

const FIELDS = ['from', 'of', 'to', 'via', 'type', 'relation', 'count'];

interface Template {
  /** Around the fields. */
  literals: Texts;
  fields: Uint32Array;
}

function compile(name: string, template: unknown): Template {
  if (!Object.hasOwn(DEFAULT_TEMPLATES, name) && !name.startsWith('shared.')) {
    throw new InputError(
      `There is no template "${name}". Choose from ${Object.keys(DEFAULT_TEMPLATES).join(', ')}.`,
    );
  }
  if (typeof template !== 'string') reject(`the template ${name}`, 'a string', template);
  const parts = template.split(/\{ *(\w+) *\}/);
  const fields = parts.filter((_, i) => i % 2 === 1);
  const unknown = fields.find((field) => !FIELDS.includes(field));
  if (unknown)
    throw new InputError(`The template "${name}" has {${unknown}}. Choose from ${FIELDS.join(', ')}.`);
  return {
    literals: packTexts(parts.filter((_, i) => i % 2 === 0)),
    fields: Uint32Array.from(fields, (field) => FIELDS.indexOf(field)),
  };
}

/** All that the addon needs to write lists: the vocabulary, and the default templates with `own` laid over them. */
export function wordingOf(vocabulary: Vocabulary, own: Templates): object {
  checkRecord('templates', own);
  // A translated `shared` must not lose to the English for one type.
  const defaults = Object.entries(DEFAULT_TEMPLATES).filter(([name]) => !(own.shared && name.includes('.')));
  const templates = Object.fromEntries(
    [...defaults, ...Object.entries(own)].map(([name, template]) => [
      name.replace(/(?<=^shared\.).*/, columnName),
      compile(name, template),
    ]),
  );
  const types = vocabulary.types.map((type) => ({
    ...type,
    shared: templates[`shared.${type.name}`] ?? templates.shared,
  }));
  return { ...vocabulary, types, relations: pathRelations(vocabulary), templates };
}
