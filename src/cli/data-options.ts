// The reader's options, for every command that takes DATA.
import type { Dataset } from '../data/dataset.js';
import { READ_OPTIONS } from '../data/reader/options.js';
import { flagsOf, optionsOf } from './flags.js';
import { warn } from './output/terminal.js';

export const dataOptions = flagsOf(READ_OPTIONS, 'Reading the data:');

/** Reads DATA, with its warnings on standard error. */
export async function readDataArgument(path: string, args: object): Promise<Dataset> {
  const { readData } = await import('../data/read.js');
  return readData(path, { ...optionsOf(READ_OPTIONS, args), onWarning: warn });
}
