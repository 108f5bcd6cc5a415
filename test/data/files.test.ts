import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import writeWorkbook from 'write-excel-file/node';
import { readData, readSource } from '../../dist/data/read.js';
import { folderOf, plainData } from '../support/plain-data.js';
import { assertRefused } from '../support/scratch.js';

const ROWS = [
  ['007', 'Café', '2024-03-25T10:15:00Z'],
  ['007', 'B', '2024-03-04T14:30:00Z'],
  ['7', 'B', '2023-12-31T00:05:00Z'],
];
const text = (header: string, delimiter = ',') =>
  [header, ...ROWS.map((row) => row.join(delimiter)), ''].join('\n');
const CLEAN = text('user,course,time');
const readFile = (content: string | Uint8Array, name = 'enrolments.csv', options = {}) =>
  readData(folderOf({ [name]: content }), options);
const clean = await readFile(CLEAN);
const utf16 = (content: string) => Buffer.from(`\ufeff${content}`, 'utf16le');

const parquet = (columns: Record<string, unknown[]>, options = {}) =>
  new Uint8Array(
    parquetWriteBuffer({
      columnData: Object.entries(columns).map(([name, data]) => ({ name, data })),
      ...options,
    }),
  );
const COLUMNS = {
  user: ROWS.map((row) => row[0]),
  course: ROWS.map((row) => row[1]),
  time: ROWS.map((row) => new Date(row[2])),
};
const sheet = [
  ['Enrolment report'],
  [],
  ['User ID', 'Course', 'Enrolled at'],
  ...ROWS.map(([user, course, time]) => [
    user === '7' ? 7 : user,
    course,
    { value: new Date(time), format: 'dd/mm/yyyy hh:mm' },
  ]),
];
const workbook = await writeWorkbook([
  { sheet: 'Notes', data: [['Read me']] },
  { sheet: 'Data', data: sheet },
]).toBuffer();

function workbookWith(rows: string): Uint8Array {
  const xml = `<worksheet><sheetData>${rows}</sheetData></worksheet>`;
  return zipSync({ ...unzipSync(workbook), 'xl/worksheets/sheet2.xml': strToU8(xml) }, { level: 1 });
}

const SAME: Record<string, [string | Uint8Array, string?, object?]> = {
  semicolons: [text('user;course;time', ';')],
  tabs: [text('user\tcourse\ttime', '\t'), 'Enrollments.TSV'],
  'a byte-order mark and CRLF': [`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  'old Mac line ends and no last one': [CLEAN.trim().replaceAll('\n', '\r')],
  'UTF-16': [utf16(text('user\tcourse\ttime', '\t')), 'enrolments.txt'],
  'big-endian UTF-16': [utf16(CLEAN).swap16()],
  'a named encoding': [Buffer.from(CLEAN, 'latin1'), undefined, { encoding: 'windows-1252' }],
  'titles, empty rows and a footer': [
    `"Report, 2024\n\n;;\n${text('user;course;time', ';')};;\n\nThree rows\n`,
  ],
  'other headings, padded': [text(' Student ID , item_id,Enrolled at (UTC),,', ' , ')],
  'two files joined': [CLEAN + CLEAN],
  'a second header in another case and order': [
    `user,course,time\n${ROWS[0].join()}\nTime,Course ID,USER\n${ROWS.slice(1)
      .map((row) => row.toReversed().join())
      .join('\n')}`,
  ],
  'joined files with marks and quotes': [`\ufeff${CLEAN.replace(/[^,\n]+/g, '"$&"')}`.repeat(2)],
  'a total': [`${CLEAN}Total,3\n`],
  'a title that names the columns': [`Student:,All,Course:,All\n${CLEAN}`],
  'ids kept from a spreadsheet': [CLEAN.replace('007', '="007"').replace('\n007', '\n"=""007"""')],
  'a downloaded copy': [CLEAN, 'Enrolments (1).csv'],
  'a doubled ending': [CLEAN, 'enrolments.csv.csv'],
  'job titles under Position': [text('user,course,time,Position').replaceAll('Z\n', 'Z,Clerk\n')],
  'a duration under Time': [text('user,course,Start Date,Time').replaceAll('Z\n', 'Z,90\n')],
  'quotes everywhere': [CLEAN.replace(/[^,\n]+/g, '"$&"')],
  'quotes after a space': [CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(',', ', ')],
  'chosen columns': [
    text('who,what,since'),
    undefined,
    { userColumn: 'who', courseColumn: 'What', timeColumn: 'since' },
  ],
  gzip: [gzipSync(CLEAN), 'enrolments.csv.gz'],
  'JSON Lines': [
    ROWS.map(([user, course, time]) => `${JSON.stringify({ time, user, course })}\n\n`).join(''),
    'enrolments.jsonl',
  ],
  'Parquet with Snappy': [parquet(COLUMNS, { rowGroupSize: 2 }), 'enrolments.parquet'],
  'Parquet with gzip': [
    parquet(COLUMNS, { codec: 'GZIP', compressors: { GZIP: gzipSync } }),
    'enrolments.parquet',
  ],
  'a workbook': [workbook, 'enrolments.xlsx'],
};
for (const [form, file] of Object.entries(SAME)) {
  test(`${form} reads as the clean file does`, async () =>
    assert.equal({ ...(await readFile(...file)), rules: clean.rules }, clean));
}

test('a single file serves as a folder, whatever its name', async () => {
  assert.equal(await readData(join(folderOf({ 'export.csv': CLEAN }), 'export.csv')), clean);
});

test('long numbers keep every digit', async () => {
  const id = '21070000000000109';
  const files: [string | Uint8Array, string][] = [
    [`{"user": ${id}, "course": "a 12345678901234567", "score": 0.12345678901234567}`, 'enrolments.jsonl'],
    [parquet({ user: [BigInt(id)], course: ['a 12345678901234567'] }), 'enrolments.parquet'],
  ];
  for (const file of files)
    assert.equal(plainData(await readFile(...file)).histories, { [id]: ['a 12345678901234567'] });
});

test('quoted line breaks and wide characters survive the edges of pieces, and lines are counted', async () => {
  const rows = Array.from({ length: 9000 }, (_, i) => `课${i},"a ""b"",\r\nc"\r\n`).join('');
  const { histories, names } = plainData(await readFile(`user,course\r\n${rows}`));
  assert.equal([Object.keys(histories).length, Object.keys(names)], [9000, ['a "b",\nc']]);
  await assertRefused(() => readFile(`user,course\r\n${rows}u,c,extra`), /line 18002: the row has 3 fields/);
});

test("a catalogue's footer is not a course", async () => {
  const folder = folderOf({
    'enrolments.csv': CLEAN,
    'courses.csv': 'id,title\nB,Biology\nNEW\nPrinted on Monday\n',
  });
  assert.equal(plainData(await readData(folder)).names, { B: 'Biology', Café: '', NEW: '' });
});

test("a catalogue's header is found below titles that say course", async () => {
  const read = (courses: string) => readData(folderOf({ 'enrolments.csv': CLEAN, 'courses.csv': courses }));
  const titles = [
    'Course:,All\nExported:,today\n\n',
    'Course,All\n',
    'Course\n',
    'Course,,\n',
    'Module,All,2024\n',
  ];
  for (const table of ['course,retired\nB,true\n', 'course,teacher\nB,Ann\n']) {
    for (const title of titles) assert.equal(await read(title + table), await read(table), title + table);
    assert.equal(await read(`Course\n${table.replaceAll(',', ';')}`), await read(table));
  }
  const { names } = plainData(await read('id,kind\nNEW,course\nB,module\nid,x\n'));
  assert.equal(Object.keys(names), ['B', 'Café', 'NEW', 'id']);
});

test('a workbook gives numbers as shown, passes over notes, and names the sheets not read', async () => {
  const cells = (...texts: string[]) =>
    texts.map((text, i) => `<c r="${'ABC'[i]}1" t="inlineStr"><is><t>${text}</t></is></c>`).join('');
  const row = '<c r="A2"><v>7</v></c><c r="B2"><v>1.1000000000000001</v></c><c r="E2"><v>5</v></c>';
  const file = workbookWith(`<row r="1">${cells('user', 'course')}</row><row r="2">${row}</row>`);
  const { data, warnings } = await readSource(folderOf({ 'enrolments.xlsx': file }));
  assert.equal(plainData(data).histories, { 7: ['1.1'] });
  assert.match(warnings.join(), 'the sheet "Notes" is not read');
});

test('a workbook may count its days from 1904', async () => {
  for (const yes of ['1', 'true']) {
    const files = unzipSync(workbook);
    const xml = strFromU8(files['xl/workbook.xml']).replace(/<workbookPr[^>]*>/, '');
    files['xl/workbook.xml'] = strToU8(xml.replace('<sheets>', `<workbookPr date1904="${yes}"/><sheets>`));
    const { times } = plainData(await readFile(zipSync(files), 'enrolments.xlsx'));
    assert.is(times?.[0], '2028-03-05T14:30:00.000Z', yes);
  }
});

test('a catalogue is never passed over in silence', async () => {
  const files = { 'enrolments.csv': CLEAN, 'courses.ods': '' };
  await assertRefused(() => readData(folderOf(files)), /courses.ods cannot be read as it is/);
  const { warnings } = await readSource(folderOf({ ...files, 'courses.csv': 'course\nB\n' }));
  assert.match(warnings.join(), 'courses.ods is not read');
});

const history = Array.from({ length: 10_001 }, (_, i) => `bot,${i}\n`).join('');
const REFUSED: Record<string, [RegExp, string | Uint8Array, string?, object?]> = {
  'an empty file': [/is empty/, ''],
  'a header alone': [/is empty/, 'user,course\n'],
  'a missing file': [/has no enrolments.csv/, '', 'courses.csv'],
  'a missing column': [/no course column among "user", "lesson".*--course-column/, 'user;lesson\na;b\n'],
  'two learner columns': [
    /line 1: "user_id" and "student" could each.*--user-column/,
    'user_id,student,course\n',
  ],
  'a chosen column that is not there': [
    /no column "who".*--user-column/,
    CLEAN,
    undefined,
    { userColumn: 'who' },
  ],
  'another encoding': [/not UTF-8.*--encoding/, Buffer.from(CLEAN, 'latin1')],
  'UTF-8 under another encoding': [
    /is UTF-8, which --encoding would garble/,
    CLEAN,
    undefined,
    { encoding: 'windows-1252' },
  ],
  'a workbook named as text': [/not text, but a workbook/, workbook],
  'a blank user column': [/only rows with no user/, 'user,course\n,A\n'],
  'a list of courses': [/"course" holds lists/, '{"user":"u","course":["A","B"]}', 'enrolments.jsonl'],
  'a second header with other columns': [/line 5: this is a second header/, `${CLEAN}user,course\n`],
  'quotes that take in rows': [
    /line 2: a quote takes in the rows down to line 4/,
    'user,course\na,"Intro\nb,Beta\nc,Monitor 24"\n',
  ],
  'a word among positions': [/line 3: the position "last"/, 'user,course,position\na,A,1\na,B,last\n'],
  'UTF-16 with no mark': [/--encoding/, Buffer.from('user,course\na,b\n', 'utf16le')],
  'an unknown encoding': [/Unknown encoding "klingon"/, CLEAN, undefined, { encoding: 'klingon' }],
  'an unclosed quote': [/line 3: a quote is never closed/, 'user,course\na,b\nc,"d\ne,f\n'],
  'a stray quote': [/line 2: a quote is out of place/, 'user,course\na,"b"c\nd,"e"\n'],
  'a broken line of JSON': [
    /line 2: this is not JSON/,
    '{"user":1,"course":2}\n{"user":',
    'enrolments.jsonl',
  ],
  'a cut gzip': [/cannot be read/, gzipSync(CLEAN).subarray(0, 40), 'enrolments.csv.gz'],
  'a cut Parquet file': [/cannot be read/, parquet(COLUMNS).subarray(0, 100), 'enrolments.parquet'],
  'a cut workbook': [/cannot be read/, workbook.subarray(0, 500), 'enrolments.xlsx'],
  'a long id': [/line 2: the limit is 1,000 characters in an id/, `user,course\n${'u'.repeat(1001)},c\n`],
  'a long field': [
    /line 2: the limit is 1,000,000 characters in a field/,
    `user,course,note\nu,c,${'x'.repeat(1e6 + 1)}\n`,
  ],
  'an endless quote': [
    /line 2: the limit is 4,000,000 characters in a row/,
    `user,course\n"${'u,c\n'.repeat(1.1e6)}`,
  ],
  'too many columns': [/the limit is 1,000 columns/, `user,course${',x'.repeat(1000)}\n`],
  'a long history': [/10,000 courses for one learner. "bot"/, `user,course\n${history}`],
  'a gzip bomb': [
    /the limit is 200 bytes unpacked/,
    gzipSync(`user,course\n${`u,c${' '.repeat(9999)}\n`.repeat(2000)}`),
    'enrolments.csv.gz',
  ],
  'a workbook bomb': [/the limit is 200 bytes unpacked/, workbookWith(' '.repeat(17e6)), 'enrolments.xlsx'],
  'a workbook with one far-off cell': [
    /far outside its table/,
    workbookWith('<row r="99999"><c r="XFD99999"><v>1</v></c></row>'),
    'enrolments.xlsx',
  ],
};
for (const [fault, [message, ...file]] of Object.entries(REFUSED)) {
  test(`refuses ${fault}`, () => assertRefused(() => readFile(...file), message));
}

test('refuses an empty catalogue, a path that is not there, and two files for one part', async () => {
  await assertRefused(
    () => readData(folderOf({ 'enrolments.csv': CLEAN, 'courses.csv': '' })),
    /courses.csv is empty/,
  );
  await assertRefused(() => readData(join(folderOf(), 'nowhere')), /no file or folder/);
  await assertRefused(
    () => readData(folderOf({ 'enrolments.csv': CLEAN, 'enrollments.csv': CLEAN })),
    /Keep one/,
  );
});

test.run();
