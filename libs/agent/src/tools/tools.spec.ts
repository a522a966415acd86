import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { scratch } from '../../../../test/support/scratch.js';
import { replaceOnce } from './replace.js';
import { runTool } from './tool.js';
import { toolbox } from './toolbox.js';

const tools = toolbox({ skills: [], web: {} }, { url: '' });

function project(files: Record<string, string | Buffer> = {}) {
  const folder = scratch(files);
  const context = { folder, limit: 4000, signal: new AbortController().signal };
  return {
    folder,
    use: async (name: string, args: object) =>
      (await runTool(tools, { name, args: JSON.stringify(args) }, context)).output,
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
  };
}

it("has lema's tools and arguments", () => {
  expect(
    Object.fromEntries(
      tools.map(({ name, parameters }) => [name, Object.keys(parameters.properties ?? {}).join()]),
    ),
  ).toEqual({
    read_file: 'path,offset,limit,pattern,context',
    write_file: 'path,content',
    edit_file: 'path,old,new',
    grep: 'pattern,path',
    glob: 'pattern',
    list_dir: 'path',
    bash: 'command,timeout',
    web_search: 'query',
    web_fetch: 'url,offset',
  });
});

it('tells the model how to mend a bad call, and forgives other names for arguments', async () => {
  const { use } = project({ a: 'one\ntwo\n' });
  expect(await use('open', {})).toContain('Use read_file, write_file');
  expect(await use('write_file', { path: 'a' })).toContain('Missing or wrong: content');
  expect(await use('Read_File', { file_path: 'a', offset: '2', limit: null })).toBe('two');
});

describe('edit_file', () => {
  const edit = (text: string, old: string, replacement: string) =>
    replaceOnce(text, { old, new: replacement }).text;

  it.each([
    ['dollar signs', 'a = 1;', '1', "$$ $& $` $'", "a = $$ $& $` $';"],
    ['line endings', 'a\r\nb\r\nc\r\n', 'a\nb', 'x\ny', 'x\r\ny\r\nc\r\n'],
    ['quotes and dashes', 'say("a – b");\n', 'say(‘a - b’);', 'say("c");', 'say("c");\n'],
    ['spacing', 'a  =  1;  \n\nb = 2;\n', 'a = 1;\nb = 2;\n', 'c = 3;\n', 'c = 3;\n'],
    [
      'too little indentation',
      'def f():\n    if a:\n        b()\n',
      'if a:\n    b()',
      'if a:\n    b()\nc()',
      'def f():\n    if a:\n        b()\n    c()\n',
    ],
    [
      'too much indentation',
      '  a\n  b\n',
      '      a\n      b',
      '      a\n        c\n    d',
      '  a\n    c\nd\n',
    ],
    [
      'spaces for tabs',
      '\tif a {\n\t\tb\n\t}\n',
      '    if a {\n        b\n    }',
      '    if z {\n        y\n    }',
      '\tif z {\n\t\ty\n\t}\n',
    ],
    ['a trimmed first line', '    a("x")\n    b\n', "a('x')\n    b", 'c\n    d', '    c\n    d\n'],
    ['line numbers', 'a\nb\n', '1: a\n2: b', '1: a\n2: c', 'a\nc\n'],
    ['doubled escapes', 'a\nb\n', 'a\\nb', 'a\\nc', 'a\nc\n'],
  ])('copes with %s', (_, text, old, replacement, expected) => {
    expect(edit(text, old, replacement)).toBe(expected);
  });

  it('needs exactly one match, and shows the nearest lines on a miss', () => {
    const text = 'let total = 0;\nlet count = 0;\nreturn total / count;\n';
    expect(() => edit(text, '= 0;', '')).toThrow('lines 1, 2');
    expect(() => edit(text, 'return total / length;', '')).toThrow('from line 3:\nreturn total / count;');
    expect(() => edit('max = 10', 'x  = 1', 'y')).toThrow('is not in the file');
    expect(() => edit(text, 'let sum', 'let total')).toThrow('there already');
  });

  it('changes nothing outside the match', () => {
    const part = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\t', '$', '&', '"', '\\', 'é', '😀') });
    fc.assert(
      fc.property(part, part, part, part, (before, middle, after, replacement) => {
        expect(edit(`${before}<${middle}>${after}`, `<${middle}>`, replacement)).toBe(
          before + replacement + after,
        );
        const loose = `<${middle.replaceAll(' ', '  ').replaceAll('"', '“')}>`;
        expect(edit(`${before}[<${middle}>${after}`, loose, 'X')).toBe(`${before}[X${after}`);
      }),
      { seed: 3 },
    );
  });

  it('keeps a byte order mark, and leaves a file in another encoding alone', async () => {
    const latin = Buffer.from('caf\xe9 one', 'latin1');
    const { use, read, folder } = project({ bom: '\uFEFF  one\n', latin });
    expect(await use('edit_file', { path: 'bom', old: 'one ', new: 'two ' })).toContain('now reads:\n  two');
    expect(read('bom')).toBe('\uFEFF  two\n');
    expect(await use('edit_file', { path: 'latin', old: 'one', new: 'two' })).toContain('not UTF-8');
    expect(readFileSync(join(folder, 'latin'))).toEqual(latin);
  });
});

it('keeps the line endings and the byte order mark of a file that write_file replaces', async () => {
  const { use, read } = project({ windows: '\uFEFFa\r\nb\r\n', unix: 'a\nb\n' });
  for (const path of ['windows', 'unix']) await use('write_file', { path, content: 'c\nd\n' });
  expect([read('windows'), read('unix')]).toEqual(['\uFEFFc\r\nd\r\n', 'c\nd\n']);
});

describe('reading and searching', () => {
  const { use } = project({
    'long.txt': Array.from({ length: 300 }, (_, n) => `line ${n + 1}`).join('\r\n'),
    'src/i.ts': 'call(needle)',
    'src/deep/j.ts': 'needle',
    'node_modules/x/k.ts': 'needle',
    'out/l.ts': 'needle',
    '.gitignore': 'out/\n',
    'image.png': Buffer.from('needle\0'),
    'slow.txt': `${'a'.repeat(60)}!`,
  });

  it('pages through a file, or shows matches with their surroundings', async () => {
    expect(await use('read_file', { path: 'long.txt' })).toMatch(/^line 1\n.*line 200\n\[.*offset 201\.]$/s);
    expect(await use('read_file', { path: 'long.txt', offset: 299 })).toBe('line 299\nline 300');
    expect(await use('read_file', { path: 'long.txt', pattern: 'line 5[01]$', context: 1 })).toBe(
      '49: line 49\n50: line 50\n51: line 51\n52: line 52',
    );
    expect(await use('read_file', { path: 'image.png' })).toContain('not a UTF-8 text file');
  });

  it('finds files at every depth, but not ignored ones or dependencies', async () => {
    for (const pattern of ['src/**/*.ts', '*.ts', './src/**'])
      expect(await use('glob', { pattern })).toBe('src/deep/j.ts\nsrc/i.ts');
    expect(await use('grep', { pattern: 'needle' })).toBe('src/deep/j.ts:1:needle\nsrc/i.ts:1:call(needle)');
    expect(await use('grep', { pattern: 'call(', path: 'src' })).toBe('src/i.ts:1:call(needle)');
    expect(await use('list_dir', { path: 'src' })).toBe('deep/\ni.ts');
  });

  it('limits its matches and its time', async () => {
    expect((await use('grep', { pattern: 'line' })).split('\n')).toHaveLength(51);
    expect(await use('grep', { pattern: '^(a+)+$' })).toContain('takes too long');
  });
});

it('keeps the file tools inside the project, links included', async () => {
  const outside = scratch({ secret: 'hidden' });
  const { use, folder, read } = project({ 'real/a': 'shown', '..a': 'odd name' });
  symlinkSync(outside, join(folder, 'out'));
  symlinkSync(join(outside, 'new'), join(folder, 'dangling'));
  symlinkSync('real', join(folder, 'alias'));
  for (const path of ['out/secret', join(outside, 'secret'), '../x'])
    expect(await use('read_file', { path })).toContain('outside the project');
  for (const path of ['out/new', 'dangling'])
    expect(await use('write_file', { path, content: '' })).toContain('Error');
  expect(existsSync(join(outside, 'new'))).toBe(false);
  expect(await use('grep', { pattern: 'hidden' })).toBe('No line matches.');
  expect([await use('read_file', { path: 'alias/a' }), await use('read_file', { path: '..a' })]).toEqual([
    'shown',
    'odd name',
  ]);
  await use('write_file', { path: join(folder, 'new/deep/b'), content: 'made' });
  expect(read('new/deep/b')).toBe('made');
});

describe('bash', () => {
  const { use, folder } = project({ 'vite.config.ts': 'settings' });

  it('refuses no command by its name, and never waits for input', async () => {
    expect(
      await use('bash', { command: 'cat vite.config.ts; echo; echo npx vite build; echo go get gin; cat' }),
    ).toBe('settings\nnpx vite build\ngo get gin');
    expect(await use('bash', { command: 'echo out; echo err >&2; exit 3' })).toBe(
      'Error: Exit code 3.\nout\nerr',
    );
  });

  it('keeps the head and the tail of a flood', async () => {
    const output = await use('bash', { command: 'echo first; yes | head -c 20000000; echo last' });
    expect(output).toMatch(/^first.*\[… 1999\d{4} characters left out …].*last$/s);
    expect(output.length).toBeLessThanOrEqual(4000);
  });

  it('ends the children too when time runs out', async () => {
    const command = '(while [ ! -e go ]; do sleep 0.05; done; touch late) & sleep 600';
    expect(await use('bash', { command, timeout: 1 })).toContain('Stopped after 1 s');
    await use('bash', { command: 'touch go; sleep 0.3' });
    expect(existsSync(join(folder, 'late'))).toBe(false);
  });
});
