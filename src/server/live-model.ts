// The model in service, and its replacement when the file changes.
import { stat } from 'node:fs/promises';
import type { FastifyBaseLogger } from 'fastify';
import { Directory } from '../model/directory.js';
import { load, type LoadOptions, type Model } from '../model/model.js';

export interface Edition {
  model: Model;
  directory: Directory;
  loadedAt: Date;
  /** The requests on it, and one more while it is the newest. */
  holders: number;
  /** Absent from a model that the caller opened, and so closes. */
  close?: () => void;
  /**
   * As large as the model, and never touched, so it takes no real memory. V8 does not count shared memory when it
   * decides to collect, and a quiet application would otherwise keep every model that it had loaded.
   */
  ballast?: ArrayBuffer;
}

const POLL_MS = 250;

function editionOf(model: Model, close?: () => void): Edition {
  return { model, directory: new Directory(model), loadedAt: new Date(), holders: 1, close };
}

function release(edition: Edition): void {
  if (--edition.holders === 0) edition.close?.();
}

/** Changes with a rename, a rewrite or a swap of any link on the way. Unlike fs.watch, it works over NFS. */
function stampOf(path: string): Promise<string> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino, size, mtimeNs, ctimeNs }) => [dev, ino, size, mtimeNs, ctimeNs].join(),
    () => 'missing',
  );
}

export class LiveModel {
  readonly reloads = { loaded: 0, failed: 0 };
  #edition: Edition;
  #timer?: NodeJS.Timeout;
  #closed = false;

  private constructor(edition: Edition) {
    this.#edition = edition;
  }

  static async open(
    source: string | Model,
    options: LoadOptions,
    log: FastifyBaseLogger,
    onModelClosed?: () => void,
  ): Promise<LiveModel> {
    if (typeof source !== 'string') return new LiveModel(editionOf(source));
    const loadEdition = async (): Promise<Edition> => {
      const ballast = new ArrayBuffer((await stat(source).catch(() => undefined))?.size ?? 0);
      const model = await load(source, options);
      const close = (): void => {
        model.close();
        // Once its last request has let go, and before the next load.
        if (onModelClosed) setTimeout(onModelClosed, POLL_MS / 2).unref();
      };
      return { ...editionOf(model, close), ballast };
    };
    let tried = await stampOf(source);
    const live = new LiveModel(await loadEdition());

    const poll = async (): Promise<void> => {
      const stamp = await stampOf(source);
      if (stamp === tried) return;
      tried = stamp;
      try {
        const edition = await loadEdition();
        const { info, learners, courses } = edition.model;
        live.#replace(edition);
        log.info({ method: info.method, learners, courses }, 'Switched to the new model.');
      } catch (error) {
        if (stamp !== (await stampOf(source))) return; // it is still being written
        live.reloads.failed++;
        log.error(
          { cause: (error as Error).message },
          'The new model was refused; the old one goes on serving.',
        );
      }
    };
    live.#timer = setTimeout(() => poll().then(() => live.#timer?.refresh()), POLL_MS).unref();
    return live;
  }

  get newest(): Edition {
    return this.#edition;
  }

  /** The whole of `work` sees one model, which stays open until it ends. */
  async use<T>(work: (edition: Edition) => T | Promise<T>): Promise<T> {
    const edition = this.#edition;
    edition.holders++;
    try {
      return await work(edition);
    } finally {
      release(edition);
    }
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    release(this.#edition);
  }

  #replace(edition: Edition): void {
    if (this.#closed) return release(edition);
    release(this.#edition);
    this.#edition = edition;
    this.reloads.loaded++;
  }
}
