// The low-level agent's episodes (section 3.3). Step t weighs the t-th course of each history; the courses
// after it still weigh 1.
import { listLength } from '../../core/ragged.js';
import { evaluate, tensorOf, type tf } from '../../tensor/index.js';
import type { Encoder } from './encoder.js';
import type { Examples } from './examples.js';
import type { Contributions } from './hypergraph.js';

/** A course's recency and the history's size, as in native/cpu/methods/hhcor/policy.cpp. */
const CUES = 2;

export function observationWidth(encoder: Encoder): number {
  return encoder.width + encoder.dim + CUES;
}

export class HistoryWeighting {
  /** How many histories, the leading ones, have a course left to weigh. */
  running: number;
  /** A row for each history, under its weights so far. */
  readonly states: Float32Array;
  readonly #sums: Float32Array;
  readonly #contributions: Contributions;
  readonly #vertices: Float32Array;
  #step = 0;

  constructor(
    private readonly encoder: Encoder,
    private readonly examples: Examples,
  ) {
    const weights = encoder.vertexWeights();
    this.#vertices = weights.vertices;
    this.#contributions = encoder.hypergraph.contributions(examples, weights);
    this.running = examples.learners.length;
    this.#sums = new Float32Array(this.running * encoder.width);
    this.states = new Float32Array(this.#sums.length);
    const { offsets } = this.#contributions.windows;
    for (let i = 0; i < this.running; i++) {
      for (let course = offsets[i]; course < offsets[i + 1]; course++) this.#add(i, course, 1);
    }
    this.#updateStates();
  }

  /** For each running history: its state, the course to be weighed, and the cues. Never the target. */
  observe(): Float32Array {
    const { width, dim, hypergraph } = this.encoder;
    const { windows } = this.#contributions;
    const stride = observationWidth(this.encoder);
    const rows = new Float32Array(this.running * stride);
    for (let i = 0, at = 0; i < this.running; i++, at += stride) {
      const course = windows.values[windows.offsets[i] + this.#step];
      rows.set(this.states.subarray(i * width, (i + 1) * width), at);
      rows.set(this.#vertices.subarray(course * dim, (course + 1) * dim), at + width);
      rows[at + width + dim] = hypergraph.catalogue.ordered ? 1 / (1 + this.#coursesAfter(i)) : 0;
      rows[at + width + dim + 1] = 1 / listLength(windows, i);
    }
    return rows;
  }

  /** Takes a weight for each running history. */
  weigh(weights: Float32Array): void {
    const { windows } = this.#contributions;
    weights.forEach((weight, i) => this.#add(i, windows.offsets[i] + this.#step, weight - 1));
    this.#updateStates();
    this.#step++;
    while (this.running > 0 && listLength(windows, this.running - 1) === this.#step) this.running--;
  }

  /** The first `count` states. */
  leadingStates(count: number): tf.Tensor {
    return tensorOf(this.states.subarray(0, count * this.encoder.width), [count, this.encoder.width]);
  }

  /** How many were taken later than the one to be weighed. A window is the end of its history. */
  #coursesAfter(history: number): number {
    const { offsets, ties } = this.examples.histories;
    const end = offsets[history + 1];
    let next = end - listLength(this.#contributions.windows, history) + this.#step + 1;
    while (next < end && ties?.[next]) next++;
    return end - next;
  }

  #add(history: number, course: number, factor: number): void {
    const { width } = this.encoder;
    const [sums, { rows }] = [this.#sums, this.#contributions];
    for (let to = history * width, from = course * width, end = to + width; to < end;)
      sums[to++] += factor * rows[from++];
  }

  #updateStates(): void {
    const shape = [this.running, this.encoder.width];
    const sums = this.#sums.subarray(0, shape[0] * shape[1]);
    this.states.set(evaluate(() => this.encoder.state(tensorOf(sums, shape))));
  }
}
