// Who may read a file. A model holds every history, so it is no more open than what it was made from.
import { fchmodSync, fchownSync, fstatSync, type Stats } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';

/** For each group that owns a source, the permission bits that all its sources have. */
export type Access = Record<number, number>;

/** Data in memory has none, and sets no limit. */
export function commonAccess(...sources: (Access | undefined)[]): Access {
  const common: Access = {};
  for (const [gid, mode] of sources.flatMap((source = {}) => Object.entries(source))) {
    common[Number(gid)] = (common[Number(gid)] ?? 0o777) & mode;
  }
  return common;
}

export function accessOf(stats: Stats): Access {
  // Whoever may search a folder may use the files in it.
  return { [stats.gid]: stats.isDirectory() ? (stats.mode & 0o111) * 0o7 : stats.mode & 0o777 };
}

/** Of files together with their folders, on both sides of a link. One that has gone counts as private. */
export async function accessOfFiles(paths: string[]): Promise<Access> {
  const targets = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  const all = new Set([...paths, ...targets].flatMap((path) => [path, dirname(path)]));
  return commonAccess(
    ...(await Promise.all([...all].map((path) => stat(path).then(accessOf, () => ({ 0: 0 }))))),
  );
}

/** The most that a new file of group `gid` may allow. What a source allows to another group does not pass to this one. */
export function widestMode(access: Access = {}, gid?: number): number {
  return Object.entries(access).reduce((widest, [owner, mode]) => {
    const group = (mode >> 3) & 0o7;
    const anyone = group & mode;
    return widest & (0o600 | ((Number(owner) === gid ? group : anyone) << 3) | anyone);
  }, 0o666);
}

/** Gives an open file the owner, group and mode of the one that it replaces, as far as this user may. */
export function inheritAccess(file: number, old: Stats): void {
  attempt(() => fchownSync(file, -1, old.gid));
  const keptGroup = fstatSync(file).gid === old.gid;
  attempt(() => fchmodSync(file, old.mode & (keptGroup ? 0o7777 : 0o100 | widestMode(accessOf(old)))));
  attempt(() => fchownSync(file, old.uid, -1));
}

/** Only root may give a file away, and some file systems have no permissions at all. */
export function attempt(change: () => void): void {
  try {
    change();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (!['EPERM', 'EACCES', 'EINVAL', 'ENOTSUP', 'ENOSYS'].includes(code)) throw error;
  }
}
