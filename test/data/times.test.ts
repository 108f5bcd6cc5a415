import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readData } from '../../dist/data/read.js';
import { assertRefused } from '../support/scratch.js';

// Far from UTC, so that any use of local time shows.
process.env.TZ = 'Pacific/Chatham';

async function timesOf(cells: string[], options = {}): Promise<string[]> {
  const data = await readData(
    { enrolments: cells.map((time, i) => ({ user: `u${i}`, course: 'c', time })) },
    options,
  );
  return Array.from(data.enrolments.times ?? [], (time) =>
    new Date(time).toJSON()?.replace(/(T00:00)?:00.000Z/, ''),
  );
}

const FORMS = {
  '2024-03-25T14:05': [
    '2024-03-25T14:05:00Z',
    '2024-03-25 14:05',
    '2024-03-25 14:05:00.000000 UTC',
    '2024-03-25T19:35:00+05:30',
    '2024-03-25 06:05:00-08',
    '2024/3/25 2:05 PM',
    '20240325T140500Z',
    '20240325140500',
    '25/03/2024 14:05',
    '25.03.2024 14:05:00',
    '25.03.24 14.05',
    '3/25/24 2:05:00\u202fpm',
    '3/25/2024, 10:05 a.m. EDT',
    'March 25th, 2024 at 2:05 PM',
    'Monday, 25 March 2024, 2:05 PM',
    'Mon, 25 Mar 2024 14:05:00 GMT',
    'Mon Mar 25 14:05:00 UTC 2024',
    'Mon Mar 25 2024 15:05:00 GMT+0100 (Central European Standard Time)',
    '25 mars 2024 14h05',
    '2024年3月25日 14:05',
    '1711375500',
    '1711375500.0',
    '1,711,375,500',
    '1711375500000',
    '1711375500000000000',
    '45376.586805556',
    '45376,586805556',
  ],
  '2024-03-25': [
    '2024-03-25',
    '20240325',
    '45376',
    '25-Mar-24',
    '25. März 2024',
    '25. Mrz 2024',
    '25032024',
    '03252024',
    '25MAR2024',
    '25.03.24',
    '3/25/2024 12 AM',
  ],
  '2024-02-25': ['25 fevrier 2024', '25 févr. 2024'],
  '1999-12-31T12:30': ['12/31/99 12:30 PM'],
};

test('reads a time however it is written', async () => {
  for (const [time, cells] of Object.entries(FORMS)) {
    for (const cell of cells) assert.equal(await timesOf([cell]), [time], cell);
  }
});

test('one date settles the order of the whole column, wherever it is', async () => {
  assert.equal(await timesOf(['03/04/2024', '13/04/2024']), ['2024-04-03', '2024-04-13']);
  assert.equal(await timesOf(['03/04/2024', '2024-01-02', '04/13/2024']), [
    '2024-03-04',
    '2024-01-02',
    '2024-04-13',
  ]);
  assert.equal(await timesOf(['04/04/2024']), ['2024-04-04']);
});

test('an ambiguous column names the option that settles it', async () => {
  await assertRefused(
    () => timesOf(['04/04/2024', '03/04/2024']),
    /row 2: .*"03\/04\/2024".*--date-order day-first or --date-order month-first/,
  );
  assert.equal(await timesOf(['03/04/2024'], { dateOrder: 'month-first' }), ['2024-03-04']);
  await assertRefused(() => timesOf(['24-03-05', '24-03-28']), /--date-order year-first/);
  assert.equal(await timesOf(['24-03-05'], { dateOrder: 'year-first' }), ['2024-03-05']);
});

test('refuses dates that contradict each other, the option or the calendar', async () => {
  await assertRefused(
    () => timesOf(['13/04/2024', '04/13/2024']),
    /row 2: .*not day-first, but "13\/04\/2024"/,
  );
  await assertRefused(
    () => timesOf(['13/04/2024'], { dateOrder: 'month-first' }),
    /--date-order is month-first/,
  );
  const cells = [
    '2023-02-29',
    '2024-13-01',
    '31/31/2024',
    '2024-03-25 25:00',
    '2024-03-25 10:61',
    '14:05',
    'Spring 2024',
    '1e300',
  ];
  for (const cell of cells) await assertRefused(() => timesOf([cell]), /row 1: .* is not a time/);
});

test('numbers that are dates stay dates beside other numbers', async () => {
  for (const day of ['45376', '20240325', '25032024']) {
    assert.equal((await timesOf([day, '1711375500', '0'])).slice(0, 2), ['2024-03-25', '2024-03-25T14:05']);
  }
  await assertRefused(() => timesOf(['2024-03-25', '90']), /row 2: "90" is a plain number among dates/);
  await assertRefused(() => timesOf(['21/03/05', '23/04/06', '24/05/07']), /--date-order year-first/);
});

test('times a microsecond apart keep their order', async () => {
  for (const time of [
    '171137550000000#',
    '171137550000000#000',
    '2024-03-25 14:05:00.00000#',
    '25/03/2024 14:05:00.00000#',
  ]) {
    const enrolments = ['B', 'A'].map((course, i) => ({
      user: 'u',
      course,
      time: time.replace('#', `${i}`),
    }));
    assert.equal([...(await readData({ enrolments })).histories.values], [1, 0], time);
  }
});

test('small numbers keep their order, though some look like dates', async () => {
  const enrolments = [3, 45376, 20240325, 90000000].map((time, i) => ({
    user: 'u',
    course: 'DCBA'[i],
    time,
  }));
  assert.equal([...(await readData({ enrolments })).histories.values], [3, 2, 1, 0]);
});

test('steps are positions, and no dates', async () => {
  const enrolments = [2, 0, 1].map((time, i) => ({ user: 'u', course: 'ABC'[i], time }));
  const { enrolments: read, histories } = await readData({ enrolments });
  assert.equal([read.times, [...(read.positions ?? [])]], [undefined, [0, 1, 2]]);
  assert.equal([...histories.values], [1, 2, 0]);
});

test('a flag or a head count is never the time', async () => {
  for (const cells of [
    [1, 1],
    ['TRUE', 'yes'],
    [35, 120],
  ]) {
    for (const heading of ['registered', 'Enrolled', 'created']) {
      const rows = cells.map((cell, i) => ({ user: 'u', course: 'AB'[i], [heading]: cell }));
      assert.is((await readData({ enrolments: rows })).ordered, false);
      const dated = rows.map((row, i) => ({
        ...row,
        start_time_DI: `2024-0${6 - i}-01`,
        start_time_zone: 'CET',
      }));
      assert.equal([...(await readData({ enrolments: dated })).histories.values], [1, 0]);
    }
  }
  const enrolments = [{ user: 'u', course: 'A', registered: '2024-03-25' }];
  assert.is((await readData({ enrolments })).enrolments.times?.[0], Date.UTC(2024, 2, 25));
});

test.run();
