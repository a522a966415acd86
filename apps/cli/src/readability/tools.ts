import { dirname } from 'node:path';

/** One run of a formatter, linter or type checker. */
export interface Tool {
  /** A language gets one tool for each job. */
  readonly jobs: readonly ('format' | 'lint' | 'types')[];
  readonly command: string;
  readonly install: string;
  /** `files` each start with `./`. */
  args(files: readonly string[], fix: boolean): string[];
  /** It names faulty files and still exits with 0. */
  readonly failsByOutput?: boolean;
}

/** A file that holds a tool's settings: by its name, and for a shared file also by its text. */
export type Sign = readonly [name: RegExp, text?: RegExp];

export interface Language {
  readonly guides: readonly string[];
  readonly extensions: readonly string[];
  /** Tools that run where the project has settings for them. Earlier ones win. */
  readonly configured: readonly (Tool & { readonly signs: readonly Sign[] })[];
  /** Google-style settings, for the jobs that are left. */
  readonly defaults: readonly Tool[];
  /** Tools run in the nearest folder with this file, where they have no settings. */
  readonly root?: Sign;
}

type Flags = { check?: string; fix?: string; always?: readonly string[] };

function tool(
  jobs: Tool['jobs'],
  line: string,
  install: string,
  { check, fix, always = [] }: Flags = {},
): Tool {
  const [command = '', ...lead] = line.split(' ');
  return {
    jobs,
    command,
    install,
    args: (files, fixing) => [...lead, ...((fixing ? fix : check)?.split(' ') ?? []), ...always, ...files],
  };
}

const pip = (name: string): string => `pip install ${name}`;
const npm = (name: string): string => `npm install --global ${name}`;
const pyproject = (name: string): Sign => [
  /^pyproject\.toml$/,
  new RegExp(`^\\s*\\[+tool\\.${name}\\b`, 'm'),
];
const ini = (name: string): Sign => [/^(setup\.cfg|tox\.ini)$/, new RegExp(`^\\[${name}\\]`, 'm')];
const packageKey = (name: string): Sign => [
  /^package\.json$/,
  new RegExp(`"${name}"\\s*:\\s*(\\{|"[@.a-z])`),
];

const RUFF_SIGNS: Sign[] = [[/^\.?ruff\.toml$/], pyproject('ruff')];
const RUFF_LAYOUT = ['--isolated', '--line-length=80'];
const RUFF_RULES = [
  '--select=E,W,F,I,N,B,UP,D',
  '--ignore=D105,D107',
  '--config=lint.pydocstyle.convention="google"',
  '--per-file-ignores=test_*.py:D,*_test.py:D',
];

const ruffFormat = (...always: string[]) =>
  tool(['format'], 'ruff format --no-cache --force-exclude', pip('ruff'), { check: '--check', always });
const ruffCheck = (...always: string[]) =>
  tool(['lint'], 'ruff check --no-cache --force-exclude --output-format=concise', pip('ruff'), {
    check: '--no-fix',
    fix: '--fix',
    always,
  });
const pyrefly = (...always: string[]) =>
  tool(['types'], 'pyrefly check --output-format=min-text', pip('pyrefly'), { always });
const prettier = (...always: string[]) =>
  tool(['format'], 'prettier', npm('prettier'), { check: '--check', fix: '--write', always });
const oxlint = (...always: string[]) => tool(['lint'], 'oxlint', npm('oxlint'), { fix: '--fix', always });

const GO = 'see https://go.dev/dl';
/** Go's linters take packages, which are folders. */
const onPackages = (base: Tool): Tool => ({
  ...base,
  args: (files, fix) => base.args([...new Set(files.map((file) => dirname(file)))], fix),
});

export const LANGUAGES: readonly Language[] = [
  {
    guides: ['python'],
    extensions: ['.py', '.pyi'],
    configured: [
      { ...tool(['format'], 'black', pip('black'), { check: '--check' }), signs: [pyproject('black')] },
      { ...ruffFormat(), signs: RUFF_SIGNS },
      { ...ruffCheck(), signs: RUFF_SIGNS },
      { ...tool(['lint'], 'flake8', pip('flake8')), signs: [[/^\.flake8$/], ini('flake8')] },
      { ...tool(['lint'], 'pylint', pip('pylint')), signs: [[/^\.?pylintrc$/], pyproject('pylint')] },
      { ...pyrefly(), signs: [[/^pyrefly\.toml$/], pyproject('pyrefly')] },
      {
        ...tool(['types'], 'mypy --cache-dir=/dev/null', pip('mypy')),
        signs: [[/^\.?mypy\.ini$/], pyproject('mypy'), ini('mypy')],
      },
    ],
    defaults: [
      ruffFormat(...RUFF_LAYOUT),
      ruffCheck(...RUFF_LAYOUT, ...RUFF_RULES),
      pyrefly('--preset=default'),
    ],
  },
  {
    guides: ['javascript', 'typescript'],
    extensions: ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'],
    configured: [
      { ...prettier(), signs: [[/^(\.prettierrc(\.\w+)?|prettier\.config\.\w+)$/], packageKey('prettier')] },
      {
        ...tool(['lint'], 'eslint', npm('eslint'), { fix: '--fix' }),
        signs: [[/^(\.eslintrc(\.\w+)?|eslint\.config\.\w+)$/], packageKey('eslintConfig')],
      },
      { ...oxlint(), signs: [[/^\.oxlintrc\.jsonc?$/]] },
      {
        ...tool(['format', 'lint'], 'biome check', npm('@biomejs/biome'), { fix: '--write' }),
        signs: [[/^biome\.jsonc?$/]],
      },
    ],
    defaults: [
      prettier('--single-quote', '--no-bracket-spacing'),
      oxlint('--deny-warnings', '--deny=no-var'),
    ],
  },
  {
    guides: ['go'],
    extensions: ['.go'],
    configured: [
      {
        ...onPackages(tool(['lint'], 'golangci-lint run', 'see https://golangci-lint.run', { fix: '--fix' })),
        signs: [[/^\.golangci\.\w+$/]],
      },
    ],
    defaults: [
      { ...tool(['format'], 'gofmt', GO, { check: '-l', fix: '-w' }), failsByOutput: true },
      onPackages(tool(['lint'], 'go vet', GO)),
    ],
    root: [/^go\.mod$/],
  },
];
