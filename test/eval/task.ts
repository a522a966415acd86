export interface EvalTask {
  readonly name: string;
  readonly prompt: string;
  readonly files: Readonly<Record<string, string>>;
  /** The module whose exports the assertions use. */
  readonly module: string;
  /** `[expression, expected value]`. The project's own test, which the agent can read and run. */
  readonly shown: readonly Case[];
  /** What decides whether the task is solved, together with the shown cases. */
  readonly hidden: readonly Case[];
  /** Proves that the task can be solved. No agent sees it. */
  readonly solution: Readonly<Record<string, string>>;
}

type Case = readonly [expression: string, expected: unknown];

/** A test that prints each case that fails. */
export function testScript({ module }: EvalTask, cases: readonly Case[]): string {
  return [
    "const { isDeepStrictEqual } = require('node:util');",
    `const m = require('./${module}');`,
    '',
    'function expect(call, expected) {',
    '  const actual = call();',
    '  if (isDeepStrictEqual(actual, expected)) return;',
    '  console.log(`FAIL ${String(call).slice(6)} gave ${JSON.stringify(actual)}, expected ${JSON.stringify(expected)}`);',
    '  process.exitCode = 1;',
    '}',
    '',
    ...cases.map(([expression, expected]) => `expect(() => m.${expression}, ${JSON.stringify(expected)});`),
    '',
  ].join('\n');
}

export function startingFiles(task: EvalTask): Record<string, string> {
  const manifest = { private: true, scripts: { test: 'node test.js' } };
  return {
    'package.json': `${JSON.stringify(manifest)}\n`,
    'test.js': testScript(task, task.shown),
    ...task.files,
  };
}

/** A CommonJS module that exports each of its functions. */
export function source(...lines: string[]): string {
  const names = lines.flatMap((line) => /^function (\w+)/.exec(line)?.[1] ?? []);
  return `${lines.join('\n')}\n\nmodule.exports = { ${names.join(', ')} };\n`;
}

/** A function of one or more statements. */
export function fn(signature: string, ...body: string[]): string {
  return [`function ${signature} {`, ...body.map((line) => `  ${line}`), '}'].join('\n');
}
