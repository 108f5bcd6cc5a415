// An option is defined once, as an entry in its group's table. Its type, its check, its default, its flag
// (src/cli/flags.ts) and its JSON Schema all follow from that entry. This loads no package, so start-up stays short.
import { checkRecord, reject, rejectField } from './checks.js';

/** The part of JSON Schema that options use. */
export interface Schema {
  type?: string | string[];
  enum?: readonly string[];
  minimum?: number;
  maximum?: number;
  items?: Schema;
  additionalProperties?: Schema | false;
  [keyword: string]: unknown;
}

export interface Kind<T> {
  schema: Schema;
  /** Returns `value` itself, or throws an InputError that names it. */
  check(name: string, value: unknown): T;
}

export interface Option<T = unknown> extends Kind<T> {
  /** For --help and OpenAPI. An option without one is the library's alone. */
  description?: string;
  default?: T;
  /** What happens without it, where that is no fixed value. */
  otherwise?: string;
  /** Its flag, where that is not its name with hyphens. */
  flag?: string;
  /** Its value from what was typed for it, where that is more than A,B or KEY=VALUE. */
  parse?(texts: string[], context: unknown): T;
}

export type Group = Record<string, Option>;
type ValueOf<K> = K extends Kind<infer T> ? T : never;
/** What a caller may pass. */
export type Given<G> = { [Name in keyof G]?: ValueOf<G[Name]> };
/** The same with the defaults filled in. */
export type Completed<G> = Given<G> & {
  [Name in keyof G as G[Name] extends { default: unknown } ? Name : never]: ValueOf<G[Name]>;
};

export function kind<T>(expected: string, passes: (value: unknown) => boolean, schema: Schema = {}): Kind<T> {
  return { schema, check: (name, value) => (passes(value) ? (value as T) : reject(name, expected, value)) };
}

export const string = (expected = 'a string'): Kind<string> =>
  kind(expected, (value) => typeof value === 'string', { type: 'string' });

export const boolean = kind<boolean>('true or false', (value) => value === true || value === false, {
  type: 'boolean',
});

export const callback = <T>(): Kind<(value: T) => void> =>
  kind('a function', (value) => typeof value === 'function');

export const signal = kind<AbortSignal>('an AbortSignal', (value) => value instanceof AbortSignal);

export const oneOf = <const T extends string>(choices: readonly T[]): Kind<T> =>
  kind(choices.join(' or '), (value) => choices.includes(value as T), { type: 'string', enum: choices });

function bounded(type: 'integer' | 'number', minimum: number, maximum: number): Kind<number> {
  const [noun, fits] =
    type === 'integer' ? ['a whole number', Number.isInteger] : ['a number', Number.isFinite];
  const passes = (value: unknown): boolean =>
    fits(value) && Number(value) >= minimum && Number(value) <= maximum;
  if (maximum < Infinity)
    return kind(`${noun} from ${minimum} to ${maximum}`, passes, { type, minimum, maximum });
  return minimum > -Infinity
    ? kind(`${noun}, ${minimum} or more,`, passes, { type, minimum })
    : kind(noun, passes, { type });
}

export const whole = (min: number, max = Infinity): Kind<number> => bounded('integer', min, max);
export const number = (min = -Infinity, max = Infinity): Kind<number> => bounded('number', min, max);

export function positive(maximum: number): Kind<number> {
  const passes = (value: unknown): boolean => typeof value === 'number' && value > 0 && value <= maximum;
  return kind(`a number above 0 and up to ${maximum}`, passes, {
    type: 'number',
    exclusiveMinimum: 0,
    maximum,
  });
}

/** On the command line: A,B. */
export function listOf<T>(
  item: Kind<T>,
  maxItems = Infinity,
  minItems = 0,
  noun = 'items',
): Kind<readonly T[]> {
  return {
    schema: { type: 'array', items: item.schema, ...(maxItems < Infinity && { maxItems }) },
    check(name, list) {
      if (!Array.isArray(list)) reject(name, `an array of ${noun}`, list);
      if (list.length > maxItems) reject(name, `at most ${maxItems} ${noun}`, list.length);
      if (list.length < minItems) reject(name, `at least ${minItems} item`, list);
      for (const value of list) item.check(name, value);
      return list;
    },
  };
}

/** Keys of the caller's choosing. On the command line: KEY=VALUE, repeated. */
export function recordOf<T>(entry: Kind<T>): Kind<Readonly<Record<string, T>>> {
  return {
    schema: { type: 'object', additionalProperties: entry.schema },
    check(name, record) {
      checkRecord(name, record);
      for (const [key, value] of Object.entries(record as object)) entry.check(`${name}.${key}`, value);
      return record as Record<string, T>;
    },
  };
}

/** An object with the fields of `group`. */
export function fields<G extends Group, Needed extends keyof G & string = never>(
  group: G,
  required: Needed[] = [],
): Kind<Given<G> & Required<Pick<Given<G>, Needed>>> {
  return {
    schema: { ...schemaOf(group), required },
    check(name, value) {
      const given = checkOptions(name, group, value as Given<G>, (option, field, part) =>
        option.check(`${name}.${field}`, part),
      );
      for (const field of required) group[field].check(`${name}.${field}`, given[field]);
      return value as Required<Given<G>>;
    },
  };
}

/** Kinds of different JSON types. */
export function either<Kinds extends Kind<unknown>[]>(
  expected: string,
  ...kinds: Kinds
): Kind<ValueOf<Kinds[number]>> {
  const types = kinds.map(({ schema }) => String(schema.type));
  return {
    schema: Object.assign({}, ...kinds.map(({ schema }) => schema), { type: types }),
    check(name, value) {
      const chosen = kinds[types.indexOf(Array.isArray(value) ? 'array' : typeof value)];
      return (chosen ?? reject(name, expected, value)).check(name, value) as ValueOf<Kinds[number]>;
    },
  };
}

export function schemaOf(group: Group): Schema {
  const properties = Object.entries(group).map(([name, { schema, description, default: preset }]) => [
    name,
    {
      ...schema,
      description: description && `${description}${preset === undefined ? '' : `; ${preset} by default`}.`,
    },
  ]);
  return { type: 'object', properties: Object.fromEntries(properties), additionalProperties: false };
}

const checkOption = (option: Option, name: string, value: unknown): unknown => option.check(name, value);

/** The options that were given, checked, and the defaults of the rest. */
export function checkOptions<G extends Group>(
  owner: string,
  group: G,
  given: Given<G>,
  check = checkOption,
): Completed<G> {
  checkRecord(owner, given);
  const options: Record<string, unknown> = {};
  for (const name in given) {
    if (!Object.hasOwn(group, name)) rejectField(owner, name, Object.keys(group));
    if (given[name] !== undefined) options[name] = check(group[name], name, given[name]);
  }
  for (const name in group) if (group[name].default !== undefined) options[name] ??= group[name].default;
  return options as Completed<G>;
}
