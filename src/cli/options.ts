// Flags that several commands share.
import { readFile } from 'node:fs/promises';
import { InputError } from '../core/errors.js';
import { fileError } from '../core/files.js';
import { DEFAULT_METHOD, METHOD_NAMES } from '../methods/registry.js';
import { withSetting } from '../methods/setting-names.js';

/** A flag that takes A,B and may be repeated. */
export const commaList = {
  type: 'string',
  array: true,
  requiresArg: true,
  coerce: (lists: string[]): string[] => lists.flatMap((list) => list.split(',')).filter(Boolean),
} as const;

export const methodOption = {
  method: {
    type: 'string',
    choices: METHOD_NAMES,
    default: DEFAULT_METHOD,
    requiresArg: true,
    describe: '"kgtrail settings" describes each',
  },
} as const;

export const threadsOption = {
  threads: { type: 'number', requiresArg: true, describe: 'Threads to use', defaultDescription: 'all cores' },
} as const;

export const deviceOption = {
  device: { choices: ['cpu', 'cuda'], default: 'cpu', requiresArg: true, describe: 'Where to search' },
} as const;

export const backendOption = {
  backend: {
    choices: ['native', 'tensorflow'],
    default: 'native',
    requiresArg: true,
    describe: 'What trains the networks',
  },
} as const;

export const templatesOption = {
  templates: { type: 'string', requiresArg: true, describe: 'JSON file of your own wording for reasons' },
} as const;

export const configOptions = {
  config: { type: 'string', requiresArg: true, describe: "JSON file of the method's settings" },
  set: {
    type: 'string',
    array: true,
    requiresArg: true,
    describe: 'One setting, as NAME=VALUE; may be repeated',
  },
} as const;

export async function readJsonObject(path: string | undefined): Promise<Record<string, unknown>> {
  if (path === undefined) return {};
  try {
    const value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path)));
    if (value?.constructor === Object) return value;
    throw new InputError(`${path} must hold one JSON object.`);
  } catch (error) {
    if (error instanceof SyntaxError) throw new InputError(`${path} is not valid JSON: ${error.message}.`);
    if (error instanceof TypeError) throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8.`);
    throw fileError('read', path, error);
  }
}

/** Splits `NAME=VALUE` at its first equals sign. */
export function splitPair(flag: string, pair: string): [string, string] {
  const at = pair.indexOf('=');
  if (at < 1) throw new InputError(`--${flag} takes NAME=VALUE, not "${pair}".`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text; // a bare word, such as paper
  }
}

/** The file of --config with each --set laid over it. */
export async function readConfig(args: {
  config?: string;
  set?: string[];
}): Promise<Record<string, unknown>> {
  return (args.set ?? [])
    .map((pair) => splitPair('set', pair))
    .reduce(
      (config, [name, text]) => withSetting(config, name.split('.'), parseValue(text)),
      await readJsonObject(args.config),
    );
}
