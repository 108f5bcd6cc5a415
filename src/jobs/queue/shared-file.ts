// Models and data reach workers through storage that all the machines mount at one path.
import { resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { fingerprintOf, type Fingerprinted } from '../fingerprint.js';

export interface SharedFile<Options> {
  path: string;
  /** How to read it. */
  options: Options;
  /** Of what the command read there. */
  fingerprint: number;
}

export function sharedFile<Options>(
  path: string,
  options: Options,
  content: Fingerprinted,
): SharedFile<Options> {
  return { path: resolve(path), options, fingerprint: fingerprintOf(content) };
}

export function checkUnchanged({ path, fingerprint }: SharedFile<unknown>, content: Fingerprinted): void {
  if (fingerprintOf(content) === fingerprint) return;
  throw new InputError(
    `What it reads at ${path} is not what this command read. Either it changed during the job, or the machines ` +
      'do not share it.',
  );
}

/** Keeps the last file open, since a job's tasks come one after another. */
export class LastOpened {
  #last?: { key: string; value: unknown; close?: () => void };

  async get<T>(file: SharedFile<unknown>, open: () => Promise<{ value: T; close?: () => void }>): Promise<T> {
    const key = JSON.stringify(file);
    if (this.#last?.key !== key) {
      this.#last?.close?.();
      this.#last = undefined;
      this.#last = { key, ...(await open()) };
    }
    return this.#last.value as T;
  }
}
