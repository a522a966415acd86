import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { deadUrl, startLocalServer } from '../../../../test/support/local-server.js';
import { operatorWith } from '../../../../test/support/runner-plan.js';
import { scratch, writeFiles } from '../../../../test/support/scratch.js';
import { addNote, forgetMemory, searchMemory } from './library.js';
import { recallSection, rememberSolution } from './solutions.js';
import { MOST_SOLUTIONS } from './store.js';

function memory(env = {}, files = {}) {
  const scope = { project: { folder: scratch(files), sharedDir: scratch() }, operator: operatorWith(env) };
  return {
    scope,
    solve: (description: string, fields = {}) =>
      rememberSolution({
        ...scope,
        description,
        files: ['a.js'],
        commands: [],
        fix: 'Done.',
        helped: [],
        ...fields,
      }),
    titles: async (query?: string) => (await searchMemory(scope, query)).map(({ title }) => title),
    recall: (query: string) => recallSection({ ...scope, query }),
  };
}

describe('solutions', () => {
  it('are Markdown, one for each task and set of files', async () => {
    const { scope, solve } = memory();
    await solve('Fix the date parser');
    await solve('fix date parsers', {
      fix: 'Used UTC.',
      commands: ['npm test', 'npm test'],
      error: 'Off by 1 h',
    });
    const entries = await searchMemory(scope);
    expect(entries.map(({ file }) => readFileSync(file, 'utf8'))).toEqual([
      '# fix date parsers\n\n- Fix: Used UTC.\n- Files: a.js\n- Commands: npm test\n- Error: Off by 1 h\n',
    ]);
  });

  it('hold the changed lines of a short change', async () => {
    const { solve, recall } = memory();
    const patch = '--- a/a.js\n+++ b/a.js\n@@ -1,2 +1,2 @@\n same\n-a - b\n+a + b\n';
    await solve('Short change', { patch });
    await solve('Long rewrite', { patch: patch.repeat(6) });
    expect((await recall('short change')).section).toMatch(/```diff\n-a - b\n\+a \+ b\n```$/);
    expect((await recall('long rewrite')).section).toMatch(/Files: a\.js$/);
  });

  it('open as version 1 stored them', async () => {
    const { scope } = memory();
    writeFiles(scope.project.sharedDir, {
      'memory/solution-0123456789.md': '# Fix it\n\n- Fix: Done.\n',
      'memory/ledger.json': '{"version":1,"helped":{"0123456789":2},"forgotten":[]}',
    });
    expect(await searchMemory(scope)).toMatchObject([
      { id: '0123456789', kind: 'solution', title: 'Fix it', body: '- Fix: Done.', helped: 2 },
    ]);
  });

  it('are recalled for a like task, and not for one chance word', async () => {
    const { solve, recall } = memory();
    await solve('Fix parseDate for leap years');
    expect((await recall('parse_dates is slow')).section).toContain('### Fix parseDate');
    expect(await recall('Show the date in the footer')).toEqual({ ids: [] });
  });

  it('rank by how often they helped', async () => {
    const { solve, recall, titles } = memory();
    await solve('Cache the prices');
    const { ids } = await recall('cache prices');
    await solve('Cache the stock');
    await solve('Something else', { helped: ids });
    expect(await titles('cache')).toEqual(['Cache the prices', 'Cache the stock']);
  });

  it('make room by dropping those that never helped, and never a note', async () => {
    const { scope, solve, recall, titles } = memory();
    await addNote(scope, 'A note');
    await solve('The useful one');
    await solve('Its user', { helped: (await recall('useful one')).ids });
    const names = Array.from({ length: MOST_SOLUTIONS }, (_, n) => [
      `memory/solution-${n}.md`,
      `# Filler ${n}`,
    ]);
    writeFiles(scope.project.sharedDir, Object.fromEntries(names));
    await solve('The newest');
    expect(await titles()).toHaveLength(MOST_SOLUTIONS + 1);
    expect(await titles()).toEqual(expect.arrayContaining(['A note', 'The useful one', 'The newest']));
  });
});

it("reads entries that a person wrote, and hides lema's without touching its files", async () => {
  const lema = { '.lema/memory/1.json': '\uFEFF{"name": "Old lesson"}', '.lema/memory/2.json': '{broken' };
  const { scope, titles } = memory({}, lema);
  writeFiles(scope.project.sharedDir, { 'memory/Mine.MD': '\uFEFF\r\n# By hand\r\n\r\nText\r\n' });
  expect((await titles()).sort()).toEqual(['By hand', 'Old lesson']);
  const { file } = await forgetMemory(scope, 'lema-');
  expect(await titles()).toEqual(['By hand']);
  expect(readFileSync(file, 'utf8')).toContain('Old lesson');
});

describe('embeddings', () => {
  const embed = (text: string) => (/login|sign in/i.test(text) ? [1, 0.2] : [0, 1]);

  it('find an entry by its meaning, and each entry is embedded once', async () => {
    const { url, traffic } = await startLocalServer([], { embed });
    const { solve, titles } = memory({ LEMA_BASE_URL: url, LEMA_EMBED_MODEL: 'embedder' });
    await solve('Repair the login');
    await solve('Draw a chart');
    expect(await titles('cannot sign in')).toEqual(['Repair the login']);
    await titles('sign in again');
    expect(traffic.at(-1)?.body).toEqual({ model: 'embedder', input: ['sign in again'] });
  });

  it('leave the keywords working when their server is down', async () => {
    const { solve, titles } = memory({ LEMMING_EMBED_URL: await deadUrl() });
    await solve('Repair the login');
    expect(await titles('login')).toEqual(['Repair the login']);
  });
});
