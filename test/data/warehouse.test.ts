// What data warehouses export: Parquet's types, and tables in several files.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { SchemaElement } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { widestMode } from '../../dist/core/access.js';
import { readData, readSource } from '../../dist/data/read.js';
import { folderOf, plainData } from '../support/plain-data.js';
import { assertRefused } from '../support/scratch.js';

type Type = Omit<SchemaElement, 'name'>;
type Files = Record<string, string | Uint8Array>;

/** Columns are text, unless `types` says otherwise. */
function parquet(columns: Record<string, unknown[]>, types: Record<string, Type> = {}): Uint8Array {
  const names = Object.keys(columns);
  const text: Type = { type: 'BYTE_ARRAY', converted_type: 'UTF8' };
  const schema: SchemaElement[] = [
    { name: 'root', num_children: names.length },
    ...names.map((name) => ({ name, repetition_type: 'OPTIONAL' as const, ...(types[name] ?? text) })),
  ];
  const columnData = names.map((name) => ({ name, data: columns[name] }));
  return new Uint8Array(parquetWriteBuffer({ columnData, schema }));
}

const read = async (files: Files) => plainData(await readData(folderOf(files)));
const bytes = (...texts: string[]) => texts.map((hex) => new Uint8Array(Buffer.from(hex, 'hex')));
const decimal = (type: Type['type'], scale: number, type_length?: number): Type => ({
  type,
  type_length,
  converted_type: 'DECIMAL',
  scale,
  precision: 76,
});
const LONG = [170000000000000001n, 170000000000000002n];
const UUID = '123e4567-e89b-12d3-a456-426614174000';

const IDS: Record<string, [Type, unknown[], string[]]> = {
  'wide decimals': [decimal('FIXED_LEN_BYTE_ARRAY', 0, 16), LONG, LONG.map(String)],
  'decimals with places': [
    decimal('FIXED_LEN_BYTE_ARRAY', 38, 32),
    [101n * 10n ** 38n, -5n * 10n ** 36n, 0n],
    ['101', '-0.05', '0'],
  ],
  'decimals in 64 bits': [decimal('INT64', 0), LONG, LONG.map(String)],
  'decimals in 32 bits': [decimal('INT32', 2), [10100n, 110n], ['101', '1.1']],
  'decimals of any length': [decimal('BYTE_ARRAY', 0), LONG, LONG.map(String)],
  'unsigned integers': [
    { type: 'INT64', converted_type: 'UINT_64' },
    [2n ** 64n - 1n],
    ['18446744073709551615'],
  ],
  floats: [{ type: 'FLOAT' }, [1.1, 16777216], ['1.1', '16777216']],
  bytes: [{ type: 'BYTE_ARRAY' }, bytes('8081', '8181', '0041'), ['8081', '8181', '0041']],
  'bytes of one length': [
    { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 2 },
    bytes('4142', 'ff00'),
    ['4142', 'ff00'],
  ],
  'text that is not marked as such': [{ type: 'BYTE_ARRAY' }, bytes('436166c3a9'), ['Café']],
  'marked text that is none': [
    { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
    bytes('80', '81'),
    ['80', '81'],
  ],
  enums: [{ type: 'BYTE_ARRAY', converted_type: 'ENUM' }, bytes('4142'), ['AB']],
  UUIDs: [{ type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, logical_type: { type: 'UUID' } }, [UUID], [UUID]],
};
for (const [name, [type, values, ids]] of Object.entries(IDS)) {
  test(`Parquet ids are exact, in every table: ${name}`, async () => {
    const withNull = [...values, null];
    const data = await read({
      'enrolments.parquet': parquet({ user: withNull, course: withNull }, { user: type, course: type }),
      'courses.parquet': parquet({ course: values, name: ids }, { course: type }),
    });
    assert.equal(data.histories, Object.fromEntries(ids.map((id) => [id, [id]])));
    assert.equal(data.names, Object.fromEntries(ids.map((id) => [id, id])));
  });
}

test('Parquet times keep their microseconds', async () => {
  for (const [unit, step] of [['MICROS', 1n] as const, ['NANOS', 1000n] as const]) {
    const time = [999n, 1000n, 1001n].map((micros) => (1709254861000000n + micros) * step);
    const type: Type = { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit } };
    const file = parquet({ user: ['u', 'u', 'u'], course: ['C', 'B', 'A'], time }, { time: type });
    assert.equal((await read({ 'enrolments.parquet': file })).histories, { u: ['C', 'B', 'A'] }, unit);
  }
});

const [FIRST, SECOND] = [parquet({ user: ['u'], course: ['A'] }), parquet({ course: ['B'], user: ['v'] })];
const [ONE, TWO] = ['user,course\nu,A\n', 'user,course\nv,B\n'];

const PARTED: Record<string, Files> = {
  Spark: {
    'enrolments.parquet/_SUCCESS': '',
    'enrolments.parquet/.part-00000.snappy.parquet.crc': 'x',
    'enrolments.parquet/part-00000.snappy.parquet': FIRST,
    'enrolments.parquet/part-00001.snappy.parquet': SECOND,
  },
  BigQuery: { 'enrolments-000000000000.parquet': FIRST, 'enrolments-000000000001.parquet': SECOND },
  Snowflake: { 'enrolments_0_0_0.csv.gz': gzipSync(ONE), 'enrolments_0_1_0.csv.gz': gzipSync(TWO) },
  'CSV with an empty part': {
    'enrolments/part-0.csv': '',
    'enrolments/part-1.csv': ONE,
    'enrolments/part-2.csv': TWO,
  },
  'a header in the first part only': { 'Enrollments_part1.csv': ONE, 'Enrollments_part2.csv': 'v,B\n' },
  'folders that give a column': {
    'enrolments/course=A/part-0.parquet': parquet({ user: ['u'] }),
    'enrolments/course=%42/part-0.parquet': parquet({ user: ['v'] }),
  },
  'JSON Lines with a key in one part': {
    'enrolments.json/part-0.json': '{"user":"u","course":"A"}',
    'enrolments.json/part-1.json': '{"note":1,"user":"v","course":"B"}',
  },
};
for (const [name, files] of Object.entries(PARTED)) {
  test(`parts are one table: ${name}`, async () => {
    const { data, warnings } = await readSource(folderOf(files));
    assert.equal([plainData(data).histories, warnings], [{ u: ['A'], v: ['B'] }, []]);
  });
}

test('any table may be in parts, and a folder of parts serves as the enrolments', async () => {
  const courses = {
    'courses/part-0.csv': 'course,name\nA,Art\n',
    'courses/part-1.csv': 'course,name\nB,Bio\n',
  };
  assert.equal((await read({ 'enrolments.csv': ONE, ...courses })).names, { A: 'Art', B: 'Bio' });
  const data = await readData(join(folderOf(PARTED.Spark), 'enrolments.parquet'));
  assert.equal(plainData(data).histories, { u: ['A'], v: ['B'] });
});

test('data in parts is as private as its most private part', async () => {
  for (const files of [PARTED.Spark, PARTED.BigQuery]) {
    const folder = folderOf(files);
    const part = join(folder, Object.keys(files).at(-1) ?? '');
    assert.is(
      widestMode((await readData(folder)).access, process.getgid?.()) & 0o044,
      0o044 & ~process.umask(),
    );
    chmodSync(part, 0o600);
    assert.is(widestMode((await readData(folder)).access), 0o600);
  }
});

test('dated copies and folders of other things are no parts', async () => {
  const others = {
    'courses-2024.csv': 'course\nB\n',
    'courses_01_02_2024.csv': 'course\nC\n',
    'courses/notes.txt': 'x',
  };
  assert.equal((await read({ 'enrolments.csv': ONE, ...others })).names, { A: '' });
  const { data, warnings } = await readSource(folderOf({ 'enrolments.csv': ONE, 'enrolments-1.csv': TWO }));
  assert.equal(plainData(data).histories, { u: ['A'] });
  assert.match(warnings.join(), 'enrolments-1.csv is not read');
});

test('a fault in parts is refused where it is', async () => {
  const faults: [RegExp, Files][] = [
    [/enrolments-1.csv, line 3: the row has 3 fields/, { 'enrolments-1.csv': `${TWO}a,b,c\n` }],
    [
      /enrolments-1.csv and the parts before it differ in the column "time"/,
      { 'enrolments-1.csv': 'user,course,time\n' },
    ],
    [/a part is missing/, { 'enrolments-2.csv': TWO }],
    [/Delta table/, { 'courses/_delta_log/0.json': '' }],
  ];
  for (const [message, files] of faults)
    await assertRefused(() => read({ 'enrolments-0.csv': ONE, ...files }), message);
});

test.run();
