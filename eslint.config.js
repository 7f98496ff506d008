import js from '@eslint/js';
import tseslint from 'typescript-eslint';

const sharedLibs = ['sol-models', 'csar', 'service-kit', 'bus', 'store'];

/** The workspace packages that each folder's source may import. */
const layers = {
  'libs/sol-models': [],
  'libs/local-cluster': [],
  'libs/csar': ['sol-models'],
  'libs/service-kit': ['sol-models'],
  'libs/bus': ['service-kit'],
  'libs/store': ['sol-models'],
  'libs/lifecycle': [...sharedLibs, 'infra-drivers'],
  'libs/infra-drivers': ['sol-models', 'csar', 'service-kit'],
  'services/api-server': [...sharedLibs, 'lifecycle'],
  'services/alert-plugin': [...sharedLibs, 'lifecycle'],
  'services/conductor': [...sharedLibs, 'lifecycle', 'infra-drivers'],
};
const tests = ['**/*.test.ts', '**/testing/**'];

const BY_NAME = { regex: '^\\.\\./.*/src/', message: 'Import another package by its name.' };
const DRIVER_TYPES = {
  group: ['@gybe/infra-drivers'],
  allowTypeImports: true,
  message: 'Operations plan against the types of a driver. Only the conductor loads one.',
};
const TYPES_FOR_CONSOLE = 'sol-models|api-server';
const CODE_FOR_CONSOLE = 'service-kit/openid|sol-models/yaml/mappings';
const ONLY_TYPES = `console may import: ${CODE_FOR_CONSOLE}, and the types of ${TYPES_FOR_CONSOLE}.`;

const layerRules = Object.entries(layers).map(([folder, allowed]) => ({
  files: [`${folder}/**/*.ts`],
  ignores: tests,
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            group: ['@gybe/*', ...allowed.map((name) => `!@gybe/${name}`)],
            message: `${folder} may import: ${allowed.join(', ') || 'no other workspace package'}.`,
          },
          ...(folder === 'libs/lifecycle' ? [DRIVER_TYPES] : []),
          BY_NAME,
        ],
      },
    ],
  },
}));

/** The console runs in a browser, so it has types of its own and shares little code. */
const consoleRules = {
  files: ['console/**/*.{ts,tsx}'],
  languageOptions: { parserOptions: { project: './console/tsconfig.json' } },
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^node:|^@gybe/(?!(${TYPES_FOR_CONSOLE}|${CODE_FOR_CONSOLE})$)`,
            message: ONLY_TYPES,
          },
          {
            regex: `^@gybe/(${TYPES_FOR_CONSOLE})$`,
            allowTypeImports: true,
            message: ONLY_TYPES,
          },
          BY_NAME,
        ],
      },
    ],
    // With inline `type` alone, the import statement would stay and bring the package with it.
    '@typescript-eslint/no-import-type-side-effects': 'error',
    'no-restricted-globals': ['error', 'process', 'Buffer'],
    'no-restricted-syntax': [
      'error',
      {
        selector: ':matches(Identifier, JSXIdentifier)[name=/(inner|outer|Adjacent)HTML$/i]',
        message: "Users' text stays text.",
      },
    ],
  },
};

/** What differs by kind of Kubernetes object stands in one table. */
const KIND =
  '/^(Pod|Deployment|(Replica|Stateful|Daemon)Set|(Cron)?Job|Service|ConfigMap|Secret|Namespace|' +
  'CustomResourceDefinition|PersistentVolume(Claim)?|(Cluster)?Role(Binding)?|ResourceQuota)$/';
const kindRules = {
  files: ['libs/infra-drivers/src/{kubernetes,helm}/**/*.ts'],
  ignores: [...tests, '**/kinds.ts'],
  rules: {
    'no-restricted-syntax': [
      'error',
      { selector: `Literal[value=${KIND}]`, message: 'Name a kind by its constant in kinds.ts.' },
    ],
  },
};

export default tseslint.config(
  { ignores: ['dist', 'coverage'] },
  js.configs.recommended,
  {
    files: ['**/*.js', '**/*.mjs'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: './tsconfig.json' } },
    rules: {
      'max-lines': ['error', 400],
      'max-lines-per-function': ['error', 70],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // TypeORM, Express and the Kubernetes client declare their plain option objects as classes.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: tests, rules: { 'max-lines-per-function': 'off' } },
  layerRules,
  kindRules,
  consoleRules,
);
