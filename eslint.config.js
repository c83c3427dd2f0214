import js from '@eslint/js';
import globals from 'globals';

const MARKUP = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error' } },
  {
    files: ['api/web/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': ['error', ...MARKUP.map((property) => ({ property, message: 'Names must stay text.' }))],
    },
  },
  { files: ['api/web/service-worker.js'], languageOptions: { sourceType: 'script', globals: globals.serviceworker } },
  // The tests hand some of their functions to the browser to run.
  { files: ['tests/browser/**/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['tests/benches/**/*.js'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
];
