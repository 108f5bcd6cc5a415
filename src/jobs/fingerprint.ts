import { crc32 } from 'node:zlib';
import type { Access } from '../core/access.js';

/** Of plain data: objects, arrays, typed arrays and primitives. */
function checksumOf(value: unknown, sum: number): number {
  if (ArrayBuffer.isView(value)) return value.byteLength ? crc32(value as Uint8Array, sum) : sum;
  if (typeof value !== 'object' || value === null) return crc32(`${value},`, sum);
  return Object.values(value).reduce<number>((sum, part) => checksumOf(part, sum), sum);
}

/** Data or a model. */
export type Fingerprinted = { access?: Access };

/** Of the content alone: a chmod changes nothing, and two machines may number their groups differently. */
export function fingerprintOf({ access, ...content }: Fingerprinted): number {
  return checksumOf(content, 0);
}
