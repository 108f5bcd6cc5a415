// Checks of what a caller passes to the library, worded as the addon words its own.
import { inspect } from 'node:util';
import { InputError } from './errors.js';

export function reject(name: string, expected: string, received: unknown): never {
  const shown = inspect(received, {
    depth: 0,
    maxArrayLength: 3,
    maxStringLength: 60,
    breakLength: Infinity,
  });
  throw new InputError(`Expected ${expected} for ${name} but received ${shown}.`);
}

export function checkRecord(name: string, value: unknown): void {
  if (typeof value !== 'object' || value === null || Symbol.iterator in value)
    reject(name, 'an object', value);
}

/** A misspelt option would otherwise be ignored. */
export function rejectField(owner: string, field: string, known: readonly string[]): never {
  throw new InputError(`There is no option "${field}" for ${owner}. Choose from ${known.join(', ')}.`);
}

/** The names alone, for a call that hands the values to the addon or to `checkOptions`. */
export function checkFields(owner: string, options: object, known: readonly string[]): void {
  checkRecord(owner, options);
  for (const field in options) if (!known.includes(field)) rejectField(owner, field, known);
}
