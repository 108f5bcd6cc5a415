import js from '@eslint/js';
import ts from 'typescript-eslint';

// Imports point down this list and never back up.
const layers = [
  'cli',
  'server',
  'evaluation',
  'jobs',
  'model',
  'methods',
  'tensor',
  'data',
  'engine',
  'core',
];

const layerRules = layers.slice(1).map((layer, above) => ({
  files: [`src/${layer}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${layers.slice(0, above + 1).join('|')})/`,
            message: `src/${layer} may import only from the layers below it.`,
          },
        ],
      },
    ],
  },
}));

export default ts.config(
  { ignores: ['build*/', 'dist/', 'bench/out/'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
    rules: { eqeqeq: 'error', '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['src/**/*.{ts,tsx}', 'bench/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  layerRules,
);
