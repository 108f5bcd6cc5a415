// One column of the courses file, held until every row is in and its kind can be judged.
import { NONE } from '../../../core/tensors.js';
import { isNoValue, splitValues } from '../../cells.js';
import { LIMITS } from '../../limits.js';
import { Growing } from '../growing.js';
import { detach, Numbering } from '../numbering.js';

/** A bar between its quotes belongs to a value. */
const QUOTED_LIST = /^[[{]+\s*['"][^]*[\]}]$/;

/** Pairs of a course and a value. Each distinct value is kept once, and so is judged or parsed once. */
export class ColumnValues {
  readonly ids = new Numbering();
  readonly courses = new Growing(Uint32Array);
  /** Each pair's value, as its number in `ids`. */
  readonly numbers = new Growing(Uint32Array);
  /** The pairs whose value is too long for an id: prose, or a list that is not split yet. */
  readonly long: [course: number, value: string][] = [];
  /** How many pairs each value is in. Blanks are in none. */
  readonly #counts: number[] = [];
  /** How many cells have a bar. */
  barred = 0;

  get size(): number {
    return this.courses.length + this.long.length;
  }

  addCell(course: number, cell: string): void {
    const isBarred = cell.includes('|') && !QUOTED_LIST.test(cell);
    if (isBarred) {
      this.barred++;
      for (const value of splitValues(cell)) this.add(course, value);
    } else if (!isNoValue(cell)) this.add(course, cell);
  }

  add(course: number, value: string): void {
    if (value.length > LIMITS.id) return void this.long.push([course, detach(value)]);
    const number = this.ids.add(value);
    if (number === this.#counts.length) this.#counts.push(0);
    // Within a list, a lone sign such as `-` may well be meant.
    if (this.#counts[number] === 0 && value.length > 1 && isNoValue(value)) return;
    this.#counts[number]++;
    this.courses.push(course);
    this.numbers.push(number);
  }

  /** The distinct values. */
  values(): string[] {
    const short = this.ids.ids.filter((_, number) => this.#counts[number] > 0);
    return short.concat([...new Set(this.long.map(([, value]) => value))]);
  }

  /** Whether more than this share of the pairs pass. It stops as soon as they cannot. */
  over(share: number, test: (value: string) => boolean): boolean {
    let spare = (1 - share) * this.size;
    const { ids } = this.ids;
    for (let i = 0; i < ids.length && spare > 0; i++) {
      if (this.#counts[i] > 0 && !test(ids[i])) spare -= this.#counts[i];
    }
    for (let i = 0; i < this.long.length && spare > 0; i++) if (!test(this.long[i][1])) spare--;
    return spare > 0;
  }

  /** Visits each pair with what its value means. */
  each<T>(parse: (value: string) => T, visit: (course: number, meaning: T) => void): void {
    const meanings = this.ids.ids.map((value, number) => (this.#counts[number] ? parse(value) : undefined));
    const numbers = this.numbers.items;
    this.courses.items.forEach((course, pair) => visit(course, meanings[numbers[pair]] as T));
    for (const [course, value] of this.long) visit(course, parse(value));
  }

  /** A column in which each value has become any number of others. */
  split(partsOf: (value: string) => string[]): ColumnValues {
    const parted = new ColumnValues();
    this.each(partsOf, (course, parts) => parts.forEach((part) => parted.add(course, part)));
    return parted;
  }

  /** The share of the pairs whose value joins two courses. */
  sharing(): number {
    const [courses, numbers] = [this.courses.items, this.numbers.items];
    const holder = new Uint32Array(this.#counts.length).fill(NONE);
    const isShared = new Uint8Array(holder.length);
    numbers.forEach((value, pair) => {
      if (holder[value] === NONE) holder[value] = courses[pair];
      else if (holder[value] !== courses[pair]) isShared[value] = 1;
    });
    return numbers.reduce((count, value) => count + isShared[value], 0) / this.size;
  }
}
