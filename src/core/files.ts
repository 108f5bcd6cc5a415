import {
  closeSync,
  createReadStream,
  fstatSync,
  fsync,
  openSync,
  rmSync,
  writeFile,
  type Stats,
} from 'node:fs';
import { realpath, rename, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap, promisify } from 'node:util';
import { inheritAccess, widestMode, type Access } from './access.js';
import { withCleanup } from './cleanup.js';
import { InputError } from './errors.js';

/** Words a failed system call for the user; any other error passes through. */
export function fileError(verb: string, path: string, cause: unknown): unknown {
  const reason = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return reason ? new InputError(`Cannot ${verb} ${path}: ${reason}.`, { cause }) : cause;
}

export type Chunks = string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** A kind of file that kgtrail writes. */
export interface FileKind {
  /** As a message names it: "model", "report". */
  name: string;
  /** Matches the first bytes of such a file, whole or not, read as Latin-1. */
  opening: RegExp;
}

export interface ReplaceOptions {
  /** Only a file of this kind, or an empty one, is replaced. */
  kind?: FileKind;
  /** Of what it was made from. A new file is no more open than that. */
  access?: Access;
}

const OPENING_BYTES = 512;

/** Whether `path` is a regular file that opens as those of `kind` do. */
export async function isOfKind(path: string, { opening }: FileKind): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return false;
  const start = await buffer(createReadStream(path, { end: OPENING_BYTES - 1 })).catch((error: unknown) => {
    throw fileError('read', path, error);
  });
  return opening.test(start.toString('latin1'));
}

/** Refuses to let a slip of the hand replace something else. Gives the file that would go, if there is one. */
export async function checkReplaceable(path: string, kind?: FileKind): Promise<Stats | undefined> {
  const old = await stat(path).catch(() => undefined);
  if (old && !old.isFile()) throw new InputError(`Cannot write ${path}: it is not a regular file.`);
  if (kind && old?.size && !(await isOfKind(path, kind))) {
    throw new InputError(
      `${path} is not a kgtrail ${kind.name}, and would be replaced. Move it, or name another file.`,
    );
  }
  return old;
}

/** The system applies the umask and picks the group, which shows only once a file is there. */
function create(path: string, access?: Access): number {
  const file = openSync(path, 'wx', widestMode(access));
  const mode = widestMode(access, fstatSync(file).gid);
  if (mode === widestMode(access)) return file;
  closeSync(file);
  rmSync(path);
  return openSync(path, 'wx', mode);
}

/** Writes beside `path` and renames, so that a kill or a full disk leaves the old file whole. */
export async function replaceFile(
  path: string,
  chunks: Chunks,
  { kind, access }: ReplaceOptions = {},
): Promise<void> {
  const old = await checkReplaceable(path, kind);
  const target = old ? await realpath(path) : path;
  const temporary = `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  const write = async (): Promise<void> => {
    // Synchronously, so that it cannot appear just after a signal's cleanup.
    const file = old ? openSync(temporary, 'wx', old.mode & 0o600) : create(temporary, access);
    try {
      if (old) inheritAccess(file, old);
      for await (const chunk of typeof chunks === 'string' ? [chunks] : chunks)
        await promisify(writeFile)(file, chunk);
      await promisify(fsync)(file);
    } finally {
      closeSync(file);
    }
    await rename(temporary, target);
  };
  await withCleanup(write, () => rmSync(temporary, { force: true })).catch((error: unknown) => {
    throw fileError('write', path, error);
  });
}
