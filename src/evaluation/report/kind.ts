import type { FileKind } from '../../core/files.js';

/** How every report opens. It is apart from page.ts, which takes long to load. */
export const REPORT_KIND: FileKind = {
  name: 'report',
  opening:
    /^<!doctype html>\n.*content="default-src 'none'; style-src 'unsafe-inline'">\n<title>Evaluation\b/s,
};
