import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import typescript from 'typescript-eslint';

// Data flows one way: a folder imports only from those before it.
const LAYERS = [
  ...['support', 'core', 'engines', 'model', 'llvm', 'amdgpu', 'compare', 'decide'],
  ...['passes', 'generate', 'findings', 'campaign', 'commands', 'report', 'library', 'cli'],
];
// What gives the languages their meaning knows no engine.
const BLIND_TO_ENGINES = ['model', 'llvm', 'amdgpu', 'compare'];
const forbiddenIn = (layer) => [
  ...LAYERS.slice(LAYERS.indexOf(layer) + 1),
  ...(BLIND_TO_ENGINES.includes(layer) ? ['engines'] : []),
];

const layering = LAYERS.slice(0, -1).map((layer) => ({
  files: [`src/${layer}/**/*.ts`],
  ignores: ['**/*.test.ts', '**/testing.ts'],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: `^(\\.\\./)+(${forbiddenIn(layer).join('|')})/`, message: 'See docs/architecture.md for the layers.' },
        ],
      },
    ],
  },
}));

const ASSIGNMENT_AS_VALUE = {
  selector: 'AssignmentExpression:not(ExpressionStatement > *, ForStatement > .init, ForStatement > .update)',
  message: 'Give an assignment a statement of its own.',
};
const STORED_FUNCTION = {
  selector: 'PropertyDefinition > :function.value, AssignmentExpression[left.type="MemberExpression"] > :function.right',
  message: 'V8 puts such a function in its old generation, where it keeps all that it reaches alive. Use a method.',
};

export default typescript.config(
  { ignores: ['dist'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-nested-ternary': 'error',
      'no-restricted-syntax': ['error', ASSIGNMENT_AS_VALUE],
    },
  },
  {
    files: ['src/{core,model,llvm,amdgpu,engines,compare,decide,passes,generate}/**/*.ts'],
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-syntax': ['error', ASSIGNMENT_AS_VALUE, STORED_FUNCTION],
    },
  },
  {
    // In a cycle, a module may run before one that it needs. Imports of types alone are gone by then.
    files: ['src/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import-x/resolver-next': [createNodeResolver()],
    },
    rules: {
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      '@typescript-eslint/no-import-type-side-effects': 'error',
    },
  },
  layering,
);
