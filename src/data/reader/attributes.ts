// Which columns of the courses file are attributes. The rest would only add dead ends and senseless reasons.
import { NONE } from '../../core/tensors.js';
import { bareName, isBlank, splitValues } from '../cells.js';
import { LIMITS } from '../limits.js';
import { RESERVED_RELATIONS, type FactGroup, type Facts } from './facts.js';
import { namesLearners } from './headings.js';
import type { Numbering } from './numbering.js';

const ATTRIBUTE_NAME = new RegExp(
  '^(teacher|instructor|lecturer|tutor|author|school|university|institution|provider|department|faculty|' +
    '(sub)?categor(y|ie)|subject|field|topic|concept|skill|tag|keyword|track|level|language|video)s?(id|name)?$',
);
const TEXT_NAME =
  /(description|summary|overview|syllabus|title|url|website|thumbnail|email)s?$|^(course)?(desc|about|abstract|blurb|details|notes?|remarks?|comments?|link|image|slug|(short|long|full|display)name|unnamed\d+)$/;
const KEY_NAME = /(id|code|key|number|no|sku|ref|index)$/;

const ADDRESS_MARKUP_OR_DATE = /^(\w+:\/\/|www\.|\/\w|\S+@\S+\.\w+$|\d{4}-\d\d-\d\d|\d+\/\d+\/\d+)|<\/?\w+>/;
const SENTENCE = /^(\S+\s+){8}|^(\S+\s+){3}.*\p{L}{4}[.!?]$|[。！]/u;
/** With fewer courses than this, a real attribute may well have no value twice. */
const ENOUGH_COURSES = 50;
/** After this many values, a column that is all text is not worth holding in memory. */
const ENOUGH_VALUES = 1000;
const TEXT = 'free text, addresses or dates';

function isText(value: string): boolean {
  return value.length > 100 || ADDRESS_MARKUP_OR_DATE.test(value) || SENTENCE.test(value);
}

/** Why a column can never be a relation, if so. */
export function forbiddenColumn(name: string): string | undefined {
  if (name === '') return 'no heading';
  if (namesLearners(name)) return 'about learners, whom a path must not show';
  return ['course', 'prerequisite', ...RESERVED_RELATIONS].includes(name) ? 'a reserved name' : undefined;
}

/** Gathers one column's facts, and judges whether it is an attribute at all. */
export class AttributeColumn {
  readonly group: FactGroup;
  readonly #ids: Numbering;
  /** Taken as an attribute whatever it holds. */
  readonly #trusted: boolean;
  #isText: boolean;
  /** Whether each distinct value is text. */
  readonly #verdicts: boolean[] = [];
  #texts = 0;

  constructor(facts: Facts, name: string, kept: boolean) {
    this.#trusted = kept || facts.types.has(name) || ATTRIBUTE_NAME.test(bareName(name));
    this.#isText = !this.#trusted && TEXT_NAME.test(bareName(name));
    this.#ids = facts.idsOf(name);
    this.group = facts.addGroup({ relation: name, directed: false, headType: 'course', tailType: name });
  }

  add(course: number, cell: string): void {
    if (this.#isText || isBlank(cell)) return;
    for (const value of splitValues(cell)) {
      if (!this.#trusted && value.length > LIMITS.id) return void (this.#isText = true);
      const number = this.#ids.add(value);
      this.group.heads.push(course);
      this.group.tails.push(number);
      if (!this.#trusted && (this.#verdicts[number] ??= isText(value))) this.#texts++;
    }
    this.#isText = this.#texts >= ENOUGH_VALUES && this.#texts === this.group.tails.length;
  }

  /** Whether next to no value joins two courses. */
  #isUnique(): boolean {
    const [heads, tails] = [this.group.heads.items, this.group.tails.items];
    const holder = new Uint32Array(this.#ids.ids.length).fill(NONE);
    const shared = new Set<number>();
    tails.forEach((value, fact) => {
      if (holder[value] === NONE) holder[value] = heads[fact];
      else if (holder[value] !== heads[fact]) shared.add(value);
    });
    const sharing = tails.reduce((count, value) => count + Number(shared.has(value)), 0);
    if (sharing === 0 && tails.length > 1 && KEY_NAME.test(bareName(this.group.relation))) return true;
    return sharing < 0.05 * tails.length && new Set(heads).size >= ENOUGH_COURSES;
  }

  /** Once every row is in: why the column should be left out, if it should. */
  objection(): string | undefined {
    if (this.#trusted) return undefined;
    if (this.#isText || this.#texts > this.group.tails.length / 2) return TEXT;
    return this.#isUnique() ? 'a different value for each course' : undefined;
  }
}
