import { open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { InputError } from './errors.js';

/** Words a failed system call for the user; any other error passes through. */
export function fileError(verb: string, path: string, cause: unknown): unknown {
  const reason = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return reason ? new InputError(`Cannot ${verb} ${path}: ${reason}.`, { cause }) : cause;
}

export type Chunks = string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Writes beside `path` and renames, so that a kill or a full disk leaves the old file whole. */
export async function replaceFile(path: string, chunks: Chunks): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  if (old && !old.isFile()) throw new InputError(`Cannot write ${path}: it is not a regular file.`);
  const target = old ? await realpath(path) : path;
  const temporary = `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    const file = await open(temporary, 'wx', old?.mode);
    try {
      await writeFile(file, chunks);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw fileError('write', path, error);
  }
}
