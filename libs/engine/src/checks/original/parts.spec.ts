import { describe, expect, it } from '@jest/globals';
import { seeded } from '../../../../../test/support/seeded.js';
import { makefileBlocks } from './makefile.js';
import { partIn } from './parts.js';
import { rustBlocks } from './rust.js';
import { kindOf } from './test-files.js';

const putBack = (path: string, before: string, after: string) =>
  partIn(path, new Set())?.(before, after) ?? '';

describe("putting back the check's part of a file", () => {
  it.each([
    [
      'pyproject.toml',
      '[project]\ndependencies = ["CODE"]\n\n[tool.pytest.ini_options]\naddopts = "CHECK"\n',
    ],
    ['setup.cfg', '[tool:pytest]\naddopts = CHECK\n[options]\ninstall_requires = CODE\n'],
    ['a/Cargo.toml', '[[test]]\nname = "CHECK"\n[dependencies]\nCODE = "1"\n'],
    ['.npmrc', 'registry=CODE\nnode-options=CHECK\n'],
    [
      'Makefile',
      'OBJS = CODE.o \\\nmore.o\nTEST_FLAGS ?= CHECK\n\ntest: $(OBJS)\n# Why\n\trun \\\nCHECK\n\nCODE.o:\n\tcc\n',
    ],
    [
      'src/a.rs',
      "use a::{b};\nfn CODE<'a>() { '{'; r#\"}\"#; }\n#[cfg(test)]\nmod tests {\n// }\nfn CHECK() {}\n}\nconst CODE: u8 = 1;\n",
    ],
    [
      'package.json',
      '{"dependencies": {"CODE": "1"}, "jest": {"CHECK": 1}, "scripts": {"build": "CODE", "test": "npm run build && npm run fast", "fast": "CHECK"}}',
    ],
  ])('keeps the new code and the old check in %s, with either line ending', (path, form) => {
    for (const text of [form, form.replaceAll('\n', '\r\n')]) {
      const version = (age: string) => text.replaceAll(/CODE|CHECK/g, `$&_${age}`);

      const words = putBack(path, version('old'), version('new')).match(/(CODE|CHECK)_(old|new)/g);

      expect(new Set(words)).toEqual(new Set(['CODE_new', 'CHECK_old']));
    }
  });

  it('loses no text when it splits a file', () => {
    const random = seeded(2);
    const pieces = [
      '{',
      '}',
      ';',
      '"',
      "'",
      '\\',
      '\n',
      '\t',
      '//',
      '/*',
      'r#"',
      '#[test]',
      'test:',
      'a = b',
      '(',
      ']',
    ];

    for (let round = 0; round < 300; round++) {
      const text = Array.from({ length: 30 }, () => pieces[Math.floor(random() * pieces.length)]).join('');

      for (const blocks of [rustBlocks(text), makefileBlocks(text, new Set())])
        expect(blocks.map((block) => block.text).join('')).toBe(text);
    }
  });
});

it('tells tests from code whose name is like theirs', () => {
  const tests = [
    'test.js',
    'a/b.spec.tsx',
    'a_test.go',
    'pkg/tests/data.json',
    'spec/support/a.rb',
    'src/CartTest.java',
    'a/__snapshots__/a.snap',
  ];
  const code = [
    'src/latest.js',
    'contest/a.py',
    'openapi.spec.yaml',
    'spec/api.md',
    'test_server.go',
    'app/fixtures/users.json',
    'src/Request.java',
  ];

  expect([...tests, ...code].filter((path) => kindOf(path))).toEqual(tests);
});
