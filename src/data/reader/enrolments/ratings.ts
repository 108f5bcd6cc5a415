// The scale that a column of ratings is on. No file states it, and few use all of it.

import { parseNumber } from '../../cells.js';

export type Scale = [lowest: number, highest: number];

const USUAL_SCALES: Scale[] = [
  [1, 5],
  [1, 10],
  [0, 20],
  [0, 100],
];

/** The share of ratings that a scale must hold, so that a stray 99 does not make every 5 a low one. */
const COVERAGE = 0.9;

/** Also takes `4 stars` and `4/5`. NaN for anything else. */
export function parseRating(cell: string): number {
  return parseNumber(cell.replace(/(?<=\d) ?((\/|out of) ?\d+)? ?(stars?)?$/i, ''));
}

/** Systems write these for "not rated", unless the scale has two sides. */
export function mayMeanUnrated(rating: number, scale: Scale | undefined): boolean {
  return (rating === 0 || rating === -1) && !(scale && scale[0] < 0);
}

/** The narrowest usual scale that holds the ratings. A column of ones marks interactions, and has none. */
export function inferScale(ratings: { number: number; rows: number }[]): Scale | undefined {
  const [least, most] = [Math.min, Math.max].map((pick) =>
    ratings.map(({ number }) => number).reduce((a, b) => pick(a, b), ratings[0]?.number),
  );
  if (least < -1 || (least < 0 && most > 0 && most <= 2)) {
    const reach = Math.ceil(Math.max(-least, most));
    return [-reach, reach];
  }
  const rated = ratings.filter(({ number }) => number > 0);
  if (rated.every(({ number }) => number === 1)) return undefined;
  if (most <= 1) return [0, 1];
  const rowsUpTo = (top: number): number =>
    rated.reduce((sum, { number, rows }) => sum + (number <= top ? rows : 0), 0);
  return USUAL_SCALES.find(([, top]) => rowsUpTo(top) >= COVERAGE * rowsUpTo(Infinity));
}

export function isLow(rating: number, [lowest, highest]: Scale): boolean {
  return rating < lowest + (highest - lowest) / 4;
}
