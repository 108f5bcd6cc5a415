// The sentences of reasons.
import { columnName } from '../data/cells.js';
import { checkRecord, reject } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { Memo } from './memo.js';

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

/** The part of a path that each field tells of. */
const SUBJECTS = { from: 0, of: 0, to: 1, via: 2, type: 2, relation: 3, count: 4 };

export type Fields = Record<keyof typeof SUBJECTS, string | number>;
/** A number for each subject: equal numbers mean equal fields. */
export type Keys = [from: number, to: number, via: number, relation: number, count: number];

/** A stretch of a template that tells of one subject, and what it has come to for each so far. */
interface Phrase {
  subject: number;
  /** Literal text at the even places, field names at the odd. */
  parts: string[];
  texts: Memo<string>;
}

/** Builds a sentence from a few remembered phrases, since a batch needs a million of them a second. */
export class Template {
  readonly #phrases: Phrase[] = [];
  readonly #encode: (text: string) => string;

  constructor(name: string, template: string, encode: (text: string) => string) {
    this.#encode = encode;
    const [opening, ...rest] = template.split(/\{ *(\w+) *\}/);
    let phrase: Phrase = { subject: 0, parts: [opening], texts: new Memo() };
    this.#phrases.push(phrase);
    for (let i = 0; i < rest.length; i += 2) {
      if (!Object.hasOwn(SUBJECTS, rest[i])) {
        throw new InputError(
          `The template "${name}" has {${rest[i]}}. Choose from ${Object.keys(SUBJECTS).join(', ')}.`,
        );
      }
      const subject = SUBJECTS[rest[i] as keyof Fields];
      if (i > 0 && subject !== phrase.subject)
        this.#phrases.push((phrase = { subject, parts: [''], texts: new Memo() }));
      phrase.subject = subject;
      phrase.parts.push(rest[i], rest[i + 1]);
    }
  }

  fill(fields: Fields): string {
    return this.#phrases.map((phrase) => this.#fillPhrase(phrase, fields)).join('');
  }

  /** The same, asking for the fields only if a phrase is new. */
  recall(keys: Keys, fieldsOf: (keys: Keys) => Fields): string {
    let text = '';
    for (const phrase of this.#phrases) {
      const key = keys[phrase.subject];
      text += phrase.texts.get(key) ?? phrase.texts.set(key, this.#fillPhrase(phrase, fieldsOf(keys)));
    }
    return text;
  }

  #fillPhrase({ parts }: Phrase, fields: Fields): string {
    return this.#encode(parts.map((part, i) => (i % 2 ? fields[part as keyof Fields] : part)).join(''));
  }
}

export type TemplateSet = Record<TemplateName, Template> & Partial<Record<string, Template>>;

/** The defaults with `own` laid over them. */
export function compileTemplates(own: Templates, encode: (text: string) => string): TemplateSet {
  checkRecord('templates', own);
  // A translated `shared` must not lose to the English for one type.
  const defaults = Object.entries(DEFAULT_TEMPLATES).filter(([name]) => !(own.shared && name.includes('.')));
  const compiled = [...defaults, ...Object.entries(own)].map(([name, template]) => {
    if (!Object.hasOwn(DEFAULT_TEMPLATES, name) && !name.startsWith('shared.')) {
      throw new InputError(
        `There is no template "${name}". Choose from ${Object.keys(DEFAULT_TEMPLATES).join(', ')}.`,
      );
    }
    if (typeof template !== 'string') reject(`the template ${name}`, 'a string', template);
    const key = name.replace(/(?<=^shared\.).*/, columnName);
    return [key, new Template(name, template, encode)];
  });
  return Object.fromEntries(compiled);
}
