// The reader's options, for every command that takes DATA.
import type { Dataset } from '../data/dataset.js';
import type { Known } from '../data/read.js';
import { READ_OPTIONS } from '../data/reader/options.js';
import { flagsOf, optionsOf } from './flags.js';
import { warn } from './output/terminal.js';

export const dataOptions = flagsOf(READ_OPTIONS, 'Reading the data:');

/** Reads DATA, with its warnings on standard error. Flags are laid over the options that are `known`. */
export async function readDataArgument(path: string, args: object, known?: Known): Promise<Dataset> {
  const { readSource } = await import('../data/read.js');
  const options = { ...optionsOf(READ_OPTIONS, args, known?.options), onWarning: warn };
  return (await readSource(path, options, known)).data;
}
