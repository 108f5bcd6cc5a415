// The MOOC hypergraph (section 2.1). The addon builds it a batch at a time, for training as for serving.
import type { Catalogue } from '../../data/catalogue.js';
import { close, operation, type Handle } from '../../engine/addon.js';
import type { Lists } from '../../core/ragged.js';
import type { HhcorConfig } from './config.js';
import type { Examples } from './examples.js';
import type { CourseContent } from './course-content.js';
import type { ChannelName, EncoderWeights, HypergraphPlan } from './weights.js';

/** One channel's hyperedge, or one trace, for each example. */
export interface Part {
  members: Lists;
  weights: Float32Array;
}

export interface Contributions {
  /** Example -> the courses that count, oldest first. */
  windows: Lists;
  /** For each of `windows.values`, what that course adds to the sums of all the parts. */
  rows: Float32Array;
}

type Opened = { handle: Handle<'hhcorHypergraph'> };
type Configured = { config: HhcorConfig };

const open = operation<Configured & { catalogue: Catalogue; hypergraph: HypergraphPlan }, Opened>(
  'openHhcorHypergraph',
);
const listParts = operation<Opened & Examples, Lists & { weights: Float32Array }>('hhcorParts');
const listContributions = operation<
  Opened & Examples & Configured & { encoder: EncoderWeights },
  Lists & { rows: Float32Array }
>('hhcorContributions');

/** The channels that the settings want and the data can fill. */
export function planHypergraph(
  catalogue: Catalogue,
  content: CourseContent,
  config: HhcorConfig,
): HypergraphPlan {
  const wanted = (name: keyof CourseContent, evidence: Lists): Lists | undefined =>
    config.encoder !== 'sequence' && config.hyperedges[name] && evidence.values.length > 0
      ? content[name]
      : undefined;
  return {
    decays: Float32Array.from(catalogue.ordered ? config.decays : [1]),
    concept: wanted('concept', content.concept),
    video: wanted('video', catalogue.views),
  };
}

export class MoocHypergraph {
  readonly channels: ChannelName[];
  /** The channels and the traces. */
  readonly partCount: number;
  readonly #handle: Opened['handle'];

  constructor(
    readonly catalogue: Catalogue,
    readonly plan: HypergraphPlan,
    private readonly config: HhcorConfig,
  ) {
    const others = (['concept', 'video'] as const).filter((name) => plan[name]);
    this.channels = config.encoder === 'sequence' ? [] : ['course', ...others];
    this.partCount = this.channels.length + plan.decays.length;
    this.#handle = open({ catalogue, hypergraph: plan, config }).handle;
  }

  parts(examples: Examples): Part[] {
    const all = listParts({ ...examples, handle: this.#handle });
    const size = examples.learners.length;
    let end = 0;
    return Array.from({ length: this.partCount }, (_, part) => {
      const offsets = all.offsets.subarray(part * (size + 1), (part + 1) * (size + 1));
      const start = end;
      end += offsets[size];
      return {
        members: { offsets, values: all.values.subarray(start, end) },
        weights: all.weights.subarray(start, end),
      };
    });
  }

  contributions(examples: Examples, encoder: EncoderWeights): Contributions {
    const { rows, ...windows } = listContributions({
      ...examples,
      handle: this.#handle,
      encoder,
      config: this.config,
    });
    return { windows, rows };
  }

  close(): void {
    close({ handle: this.#handle });
  }
}
