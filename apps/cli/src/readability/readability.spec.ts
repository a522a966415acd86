import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { installed } from '@lemming/base/install.js';
import { scratch, scratchRepo, writeFiles } from '../../../../test/support/scratch.js';

/** Prettier and oxlint are real, from our own node_modules. */
const JS_TOOLS = `${installed('node_modules', '.bin')}:${dirname(process.execPath)}`;

function readability(cwd: string, args: string, env: Record<string, string> = {}) {
  const command = [installed('dist', 'lemming.cjs'), 'readability', ...args.split(' ')];
  return new Promise<{ code: unknown; out: string }>((resolve) => {
    const options = { cwd, env: { PATH: cwd, LEMMING_HOME: join(cwd, '.home'), ...env } };
    execFile(process.execPath, command, options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, out: stdout + stderr }),
    );
  });
}

describe('check', () => {
  it('finds faults with its defaults, and mends what it can', async () => {
    const cwd = scratchRepo({ 'a b.js': 'export const a = "b"\n', '.gitignore': 'built\n' });
    writeFiles(cwd, { 'built/ignored.js': 'debugger' });
    expect(await readability(cwd, 'check', { PATH: JS_TOOLS })).toEqual({
      code: 1,
      out: expect.stringMatching(/FAILED +prettier[^]*a b\.js/),
    });
    expect((await readability(cwd, 'check --fix', { PATH: JS_TOOLS })).code).toBe(0);
    expect(readFileSync(join(cwd, 'a b.js'), 'utf8')).toBe("export const a = 'b';\n");
  });

  it("goes by the project's own settings, folder by folder", async () => {
    const code = 'export const a = "b"\n';
    const cwd = scratchRepo({ 'own/.prettierrc': 'semi: false\n', 'own/src/a.ts': code, 'other/a.ts': code });
    const { out } = await readability(cwd, 'check .', { PATH: JS_TOOLS });
    expect(out).toContain("passed   prettier (format, the project's settings, 1 file in own)");
    expect(out).toContain('FAILED   prettier (format, default settings, 1 file)');
  });

  it('never counts a missing tool as a pass', async () => {
    const cwd = scratchRepo({ 'a.py': '', 'pyproject.toml': '[tool.black]\n[tool.mypy]\n', 'notes.txt': '' });
    writeFiles(cwd, { '.venv/bin/black': '#!/bin/sh\n' });
    chmodSync(join(cwd, '.venv/bin/black'), 0o755);
    const { code, out } = await readability(cwd, 'check a.py notes.txt');
    expect(code).toBe(1);
    expect(out.match(/^\w+ +[\w.]+/gm)).toEqual([
      'skipped  notes.txt',
      'MISSING  mypy',
      'MISSING  ruff',
      'passed   black',
    ]);
    expect(await readability(cwd, 'check gone.py')).toEqual({
      code: 1,
      out: expect.stringContaining('no file or folder'),
    });
  });
});

describe('guides', () => {
  const HTML = `<h1>Style</h1><h2>Local names</h2><p>Use <a href="#c">const</a> &amp; let.</p>
    <h3>Loops</h3><pre># no heading\n  i++</pre><h2>Imports</h2><p>Sort them.</p>`;
  const pages = new Map([
    ['/pyguide.md', '# Python\n'],
    ['/tsguide.html', HTML],
  ]);
  const server = createServer(({ url = '' }, response) =>
    response.writeHead(pages.has(url) ? 200 : 404).end(pages.get(url)),
  );
  const mirror = () => ({ LEMMING_GUIDES_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });

  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close());

  it('fetches a guide once, and again on sync', async () => {
    const cwd = scratch();
    const run = (args: string) => readability(cwd, args, mirror());
    expect((await run('guide Python')).out).toContain('# Python');
    pages.set('/pyguide.md', '# Newer\n');
    expect((await run('guide py')).out).toContain('# Python');
    expect((await run('languages')).out).toMatch(/^python +py +cached +ruff, pyrefly$/m);
    expect(await run('sync python go')).toEqual({
      code: 1,
      out: expect.stringMatching(/Cannot fetch the go guide[^]*1 of 2/),
    });
    expect((await run('guide py')).out).toContain('# Newer');
  });

  it('prints the outline or one section of an HTML guide, and refuses what there is not', async () => {
    const run = async (args: string) => (await readability(scratch(), `guide ts ${args}`, mirror())).out;
    expect(await run('--outline')).toBe('Style\n  Local names\n    Loops\n  Imports\n');
    expect(await run('NAMES')).toBe(
      '## Local names\n\nUse const & let.\n\n### Loops\n\n```\n# no heading\n  i++\n```\n',
    );
    expect(await run('tabs')).toContain('--outline');
    expect(await readability(scratch(), 'guide cobol', mirror())).toEqual({
      code: 1,
      out: expect.stringContaining('readability languages'),
    });
  });
});
