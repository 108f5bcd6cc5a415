// Numbers as catalogues write them: `$1,299.00`, `19,99 €`, `Free`, `5.3k`, `1h 30m`, `12 lectures`.

/** In minutes, with how each is written. */
const TIME_UNITS = {
  seconds: [1 / 60, /^(s|secs?|seconds?)$/],
  minutes: [1, /^(m|mn|mins?|minut(e|es|en|os?)|分钟)$/],
  hours: [60, /^(h|hrs?|hours?|heures?|std|stunden?|horas?|小时|[学课]时)$/],
  days: [1440, /^(d|days?|jours?|tage?|d[ií]as?|天)$/],
  weeks: [10_080, /^(w|wks?|weeks?|semaines?|wochen?|semanas?|周)$/],
  months: [43_830, /^(months?|mois|monate?|mes(es)?|个月)$/],
  years: [525_960, /^(yrs?|years?|ans?|jahre?|años?)$/],
} as const;
export type TimeUnit = keyof typeof TIME_UNITS;

const FREE = /^(free( of charge| course)?|no (cost|charge)|gratis|gratuite?|gratuito|kostenlos|免费)$/i;
const DIGITS = String.raw`(?:\d+(?:[.,'’]\d+|\s\d{3}(?!\d))*|[.,]\d+)(?:e[+-]?\d+)?`;
/** A figure and the word after it. In a range such as `4-6 weeks`, the first figure. */
const FIGURE = new RegExp(
  String.raw`(^[-−])?(${DIGITS})(?:\s*(?:[-–]|to|or)\s*${DIGITS})?\+?\s*(?:total )?(\p{L}*)`,
  'gu',
);
const CLOCK = /^(?:(\d+):)?(\d+):([0-5]\d)$/;
const ISO_DURATION = /^PT(\d+[HMS])+$/;
const CURRENCY = String.raw`[a-z]{0,2}\p{Sc}|usd|eur|gbp|inr|cad|aud|chf|cny|rmb|jpy|brl|sek|pln|rs\.?|kr\.?|zł|元|euros?`;
const COUNTED =
  '(lecture|lesson|module|video|review|rating|star|student|learner|view|credit|point|page|question)s?|ects|[kmg]b|学分|人|/ ?(?:5|10)';
const PLAIN_AMOUNT = new RegExp(
  String.raw`^[-−+(]?(?:(?:${CURRENCY}) ?)?${DIGITS}[km万]?\+? ?(?:${CURRENCY}|%|${COUNTED})?\)?$`,
  'iu',
);
const LONGEST = 60;

function unitNamed(word: string): TimeUnit | undefined {
  return (Object.keys(TIME_UNITS) as TimeUnit[]).find((unit) => TIME_UNITS[unit][1].test(word));
}

function figuresIn(value: string): RegExpExecArray[] {
  return value.length > LONGEST ? [] : [...value.normalize('NFKC').toLowerCase().matchAll(FIGURE)];
}

/** The mark before a figure's decimals, or `either` for `1,234` and `1.234`, which do not show it. */
export function decimalMark(value: string): ',' | '.' | 'either' | undefined {
  const digits = figuresIn(value).at(0)?.[2] ?? '';
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) return 'either';
  const marks = digits.match(/[.,]/g) as (',' | '.')[] | null;
  if (!marks) return undefined;
  const last = marks[marks.length - 1];
  return marks.indexOf(last) === marks.length - 1 ? last : last === ',' ? '.' : ',';
}

function figureValue(digits: string, usualMark: string): number {
  const shown = decimalMark(digits);
  const [whole, decimals] = digits.split(shown === 'either' || !shown ? usualMark : shown);
  return Number(whole.replace(/[.,'’\s]/g, '') + (decimals ? `.${decimals}` : ''));
}

/** The unit of time that a value starts with, if it has one. A clock's `1:30:00` is taken in minutes. */
export function timeUnitOf(value: string): TimeUnit | undefined {
  return CLOCK.test(value) ? 'minutes' : unitNamed(figuresIn(value).at(0)?.[3] ?? '');
}

/** Whether a value is an amount and nothing else, as `3D` and `101 Dalmatians` are not. */
export function isAmount(value: string): boolean {
  if (value.length > LONGEST) return false;
  if (PLAIN_AMOUNT.test(value) || FREE.test(value) || ISO_DURATION.test(value)) return true;
  const words =
    value
      .toLowerCase()
      .replace(/ (to|or|per|a|total) /g, ' ')
      .match(/\p{L}+/gu) ?? [];
  return /^\d/.test(value) && words.length > 0 && words.every((word) => word !== 'd' && unitNamed(word));
}

/** The first figure in a value, or NaN. `usualMark` settles `1,234` and `1.234`. */
export function parseAmount(value: string, usualMark: ',' | '.'): number {
  // Also `Free, or $49 with a certificate`.
  if (FREE.test(value) || /^free\b/i.test(value)) return 0;
  const [first] = figuresIn(value);
  if (!first) return NaN;
  const [, sign, digits, word] = first;
  const power = word === 'k' ? 3 : word === 'm' ? 6 : word.startsWith('万') ? 4 : 0;
  const amount = figureValue(digits, usualMark);
  // Multiplying would make 8.2m into 8199999.999999999.
  const scaled = power ? Number(`${amount}e${power}`) : amount;
  return Number.isFinite(scaled) ? (sign ? -scaled : scaled) : NaN;
}

/** A length of time in the unit, or NaN. A bare figure is in that unit already. */
export function parseDuration(value: string, unit: TimeUnit): number {
  const [size] = TIME_UNITS[unit];
  const clock = CLOCK.exec(value);
  if (clock) return (60 * Number(clock[1] ?? 0) + Number(clock[2]) + Number(clock[3]) / 60) / size;
  let [total, previous] = [NaN, Infinity];
  for (const [, , digits, word] of figuresIn(value)) {
    if (word && !unitNamed(word)) break;
    const [own] = TIME_UNITS[unitNamed(word) ?? (previous === 60 ? 'minutes' : unit)];
    // `1h 30m` adds up, and `6 weeks, 3 hours a week` does not.
    if (previous < Infinity && (own >= previous || previous > 60)) break;
    const figure = figureValue(digits, '.');
    total = (total || 0) + (own === size ? figure : (figure * own) / size);
    previous = own;
  }
  return Number.isFinite(total) ? total : NaN;
}
