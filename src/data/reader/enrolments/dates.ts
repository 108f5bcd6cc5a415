// Dates as people and spreadsheets write them. One with no zone is in UTC, whatever the machine's zone.
import type { DateOrder } from '../options.js';

/** The three numbers of a date as written, with the time of day in milliseconds. */
export interface WrittenDate {
  fields: [number, number, number];
  /** Left out where only the rest of the column can tell. */
  order?: DateOrder;
  clock: number;
}

const [MINUTE, HOUR] = [60_000, 3_600_000];
/** Hours ahead of UTC, as North America and Europe use these abbreviations. */
const ZONES = new Map(
  Object.entries({
    z: 0,
    utc: 0,
    gmt: 0,
    bst: 1,
    cst: -6,
    cet: 1,
    cest: 2,
    edt: -4,
    est: -5,
    cdt: -5,
    mdt: -6,
    mst: -7,
    pdt: -7,
    pst: -8,
  }),
);
const LANGUAGES = ['en', 'fr', 'de', 'es', 'it', 'pt', 'nl'];

const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(\.\d+)?Z?)?$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:[t ]?(\d\d):?(\d\d):?(\d\d)?(?!\d)|$)/;
const CLOCK = new RegExp(
  String.raw`(?<=^|[\s,日]|\dt)(?<hour>\d{1,2})(?=[:.h]\d\d|\s*[ap]\.?m\b)` +
    String.raw`(?:[:.h](?<minute>[0-5]\d)(?:[:.](?<second>[0-5]\d(?:[.,]\d+)?))?)?(?![\d.:])\s*` +
    String.raw`(?:(?<half>[ap])\.? ?m\b\.?)?\s*` +
    String.raw`(?<zone>${[...ZONES.keys()].join('\\b|')}\b)?\s*(?:(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?)?`,
  'g',
);
const FILLER =
  /^(t|st|nd|rd|th|er|of|at|de|年|月|日|(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?)$/;

let monthNames: string[][] | undefined;

export function unaccented(word: string): string {
  return word.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/** From 1, or 0 if the word does not start the name of a month. */
function monthNumber(word: string): number {
  monthNames ??= LANGUAGES.map((language) => {
    const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, month) => unaccented(format.format(Date.UTC(2000, month))));
  });
  // German and Dutch shorten March from the middle.
  const start = /^(mrz|mrt|maerz)$/.test(word) ? 'mar' : unaccented(word);
  const months = monthNames.map(
    (names) => 1 + names.findIndex((name) => word.length > 2 && name.startsWith(start)),
  );
  return months.find((month) => month > 0) ?? 0;
}

/** NaN for an hour that no clock shows. */
function clockOf(parts: Partial<Record<string, string>>): number {
  const {
    hour,
    minute = '0',
    second = '0',
    half,
    zone = 'z',
    sign = '+',
    hours = '0',
    minutes = '0',
  } = parts;
  if (Number(hour) > (half ? 12 : 24)) return NaN;
  const fullHour = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  const offset =
    (ZONES.get(zone) ?? 0) * HOUR + Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  return fullHour * HOUR + Number(minute) * MINUTE + 1000 * Number(second.replace(',', '.')) - offset;
}

function parseDay(text: string, clock: number): WrittenDate | undefined {
  const tokens = (text.match(/\d+|\p{L}+/gu) ?? []).filter((token) => !FILLER.test(token));
  const digits = tokens.filter((token) => /^\d{1,2}$|^\d{4}$/.test(token));
  const [first, second, third] = digits.map(Number);
  const yearFirst = digits[0]?.length === 4;
  if (tokens.length !== 3 || digits.length < 2) return undefined;
  if (digits.length === 3)
    return { fields: [first, second, third], order: yearFirst ? 'year-first' : undefined, clock };
  const month = monthNumber(tokens.find((token) => !digits.includes(token)) ?? '');
  return { fields: [first, month, second], order: yearFirst ? 'year-first' : 'day-first', clock };
}

export function parseDate(cell: string): WrittenDate | undefined {
  const iso = ISO.exec(cell);
  if (iso) {
    const seconds = iso[4] ? 3600 * +iso[4] + 60 * +iso[5] + +iso[6] + +(iso[7] ?? 0) : 0;
    return { fields: [+iso[1], +iso[2], +iso[3]], order: 'year-first', clock: 1000 * seconds };
  }
  if (cell.length > 100) return undefined;
  const text = cell
    .toLowerCase()
    .replace(/\s*\(.*\)$/, '')
    .replace(
      COMPACT,
      (_, y, m, d, hour = '0', minute = '00', second = '00') => `${y}-${m}-${d} ${hour}:${minute}:${second}`,
    );
  // 05.03.24 could be a clock too, so each match is tried until the rest is a day.
  for (const { 0: clock, index, groups = {} } of [...text.matchAll(CLOCK)].reverse()) {
    const date = parseDay(`${text.slice(0, index)} ${text.slice(index + clock.length)}`, clockOf(groups));
    if (date) return date;
  }
  return parseDay(text, 0);
}

/** Milliseconds since 1970 at the day's start, or NaN if there is no such day. */
export function dayOf([first, second, third]: WrittenDate['fields'], order: DateOrder): number {
  const written = order === 'year-first' ? first : third;
  const year = written > 99 ? written : written + (written < 70 ? 2000 : 1900);
  const month = order === 'month-first' ? first : second;
  const day = order === 'day-first' ? first : order === 'month-first' ? second : third;
  const time = Date.UTC(year, month - 1, day);
  return month >= 1 && month <= 12 && day >= 1 && (day <= 28 || time < Date.UTC(year, month)) ? time : NaN;
}
