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

const upward = (layer) => ({
  regex: `^(\\.\\./)+(${layers.slice(0, layers.indexOf(layer)).join('|')})/|^(\\.\\./)+index\\.js$`,
  message: `src/${layer} may import only from the layers below it.`,
});
const intoMethod = (regex) => ({
  regex,
  message: "A method's folder is its own. Use the registry or, from another method, its index.js.",
});
const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

// Of several entries that match a file, the last one counts.
const fromOutside = intoMethod('/methods/[^/]+/');
const importRules = [
  forbid('src/**', fromOutside),
  ...layers.slice(1).map((layer) => forbid(`src/${layer}/**`, upward(layer), fromOutside)),
  forbid('src/methods/*', upward('methods'), fromOutside, intoMethod('^\\./[^/]+/')),
  forbid('src/methods/*/*', upward('methods'), fromOutside, intoMethod('^\\.\\./[^./]+/(?!index\\.js$)')),
];

// no-restricted-imports does not see import().
const lazyImportRules = layers.slice(1).map((layer) => {
  const { regex, message } = upward(layer);
  const selector = `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`;
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-syntax': ['error', { selector, message }] } };
});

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
  importRules,
  lazyImportRules,
);
