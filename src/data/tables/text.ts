// A file's bytes as text, a piece at a time.
import { isAscii, isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '../../core/errors.js';
import { fileError } from '../../core/files.js';
import { quote } from '../cells.js';
import { checkInflation, LIMITS, pastLimit } from '../limits.js';
import { located } from './table.js';

const PIECE = 2 ** 16;

async function* readBytes(path: string): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: PIECE });
  // A fault in either stream is thrown by the loop below.
  const stream = /\.gz$/i.test(path) ? pipeline(file, createGunzip({ chunkSize: PIECE }), () => {}) : file;
  let size = 0;
  try {
    for await (const bytes of stream as AsyncIterable<Buffer>) {
      size += bytes.length;
      checkInflation(size, file.bytesRead);
      yield bytes;
    }
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** What the system or a format's library said of a file, as a user's mistake. */
export function unreadable(path: string, error: unknown): unknown {
  if (error instanceof InputError) return located(error, path);
  if (error instanceof Error && 'syscall' in error) return fileError('read', path, error);
  const cause = error instanceof Error ? error.message : String(error);
  return new InputError(
    `${path} cannot be read (${cause}). Check that it is whole and of the kind its name says.`,
  );
}

function decoderFor(first: Buffer, encoding = 'utf-8'): InstanceType<typeof TextDecoder> {
  const marked = { efbb: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' }[first.toString('hex', 0, 2)];
  try {
    return new TextDecoder(marked ?? encoding, { fatal: true });
  } catch {
    throw new InputError(`Unknown encoding ${quote(encoding)}. Try --encoding windows-1252 or gb18030.`);
  }
}

function notText(path: string, encoding: string): InputError {
  return new InputError(
    `${path} is not ${encoding.toUpperCase()} text. Save it as UTF-8, or name its encoding, as in ` +
      '--encoding windows-1252 or --encoding gb18030.',
  );
}

/** How zip (and so .xlsx), .xls, Parquet and gzip files start. */
const BINARY = /^(504b0304|d0cf11e0|5041523115|1f8b)/;

/** Most other encodings would take UTF-8 without complaint, and garble it. */
function checkNotUtf8(path: string, bytes: Buffer): void {
  const wholeLines = bytes.subarray(0, bytes.length < PIECE ? undefined : bytes.lastIndexOf('\n') + 1);
  if (isAscii(wholeLines) || !isUtf8(wholeLines)) return;
  throw new InputError(
    `${path} is UTF-8, which --encoding would garble. Save every file as UTF-8, and leave it out.`,
  );
}

async function* decode(path: string, encoding?: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let allAscii = true;
  try {
    for await (const bytes of readBytes(path)) {
      if (!decoder && BINARY.test(bytes.toString('hex', 0, 5))) {
        throw new InputError(
          `${path} is not text, but a workbook or a packed file. Give it its own ending, such as .xlsx.`,
        );
      }
      decoder ??= decoderFor(bytes, encoding);
      if (allAscii && decoder.encoding !== 'utf-8') {
        checkNotUtf8(path, bytes);
        allAscii = isAscii(bytes);
      }
      const text = decoder.decode(bytes, { stream: true });
      if (text.includes('\0')) throw notText(path, decoder.encoding);
      yield text;
    }
    yield decoder?.decode() ?? '';
  } catch (error) {
    throw error instanceof TypeError && decoder ? notText(path, decoder.encoding) : error;
  }
}

/** Every line ends in `\n`, the last one too, however the file ends them. */
export async function* readText(path: string, encoding?: string): AsyncGenerator<string> {
  let last = '\n';
  for await (const piece of decode(path, encoding)) {
    const text = last === '\r' && piece.startsWith('\n') ? piece.slice(1) : piece;
    last = piece.at(-1) ?? last;
    yield text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  }
  if (last !== '\n' && last !== '\r') yield '\n';
}

export async function readLines(
  path: string,
  encoding: string | undefined,
  visit: (text: string, line: number) => void,
): Promise<void> {
  let rest = '';
  let line = 0;
  for await (const piece of readText(path, encoding)) {
    const lines = (rest + piece).split('\n');
    rest = lines.pop() ?? '';
    for (const text of lines) visit(text, ++line);
    if (rest.length > LIMITS.row) {
      throw located(
        pastLimit('row', 'characters in a line', 'Put each row on its own.'),
        `${path}, line ${line + 1}`,
      );
    }
  }
}
