// Turns src/ into dist/, file for file. tsc adds the type declarations.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';

const node = { platform: 'node', format: 'esm', target: 'node20', logLevel: 'warning' };

const explorer = 'src/server/explorer';
const modules = readdirSync('src', { recursive: true })
  .map((file) => `src/${file}`)
  .filter((file) => file.endsWith('.ts') && !file.startsWith(explorer));

await build({ ...node, entryPoints: modules, outbase: 'src', outdir: 'dist' });

// One file stands in for TensorFlow.js, whose gradients load only through a bundler.
await build({
  ...node,
  entryPoints: ['src/tensor/tfjs.ts'],
  outfile: 'dist/tensor/tfjs.js',
  bundle: true,
  mainFields: ['module', 'main'],
  external: ['node-fetch'],
  minify: true,
  banner: {
    js: `/*! TensorFlow.js, copyright Google LLC, and long.js: Apache License 2.0. seedrandom, copyright David Bau: MIT. */
import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);`,
  },
  legalComments: 'none',
});

const licenceOf = (name) => `/*! ${name}\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}*/`;

await build({
  ...node,
  entryPoints: ['src/methods/zod.ts'],
  outfile: 'dist/methods/zod.js',
  bundle: true,
  minify: true,
  banner: { js: licenceOf('zod') },
});

// The explorer runs in a browser, as one script with its libraries inside.
const licences = ['preact', '@dagrejs/dagre', '@dagrejs/graphlib'].map(licenceOf);
await build({
  entryPoints: [
    { in: `${explorer}/main.tsx`, out: 'explorer' },
    { in: `${explorer}/styles/page.css`, out: 'explorer' },
    `${explorer}/index.html`,
    `${explorer}/icon.svg`,
  ],
  outdir: 'dist/server/explorer',
  loader: { '.html': 'copy', '.svg': 'copy' },
  format: 'esm',
  bundle: true,
  minify: true,
  banner: { js: licences.join('\n') },
  legalComments: 'none',
  logLevel: 'warning',
});

chmodSync('dist/cli/main.js', 0o755);
