import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { playShowcase } from '../support/dashboard/showcase.js';
import {
  button,
  choose,
  expectNoFlaws,
  link,
  serveProjects,
  shows,
  submitDialog,
  useBrowser,
} from '../support/dashboard/suite.js';
import { describeWith } from '../support/needs.js';
import { writeFiles } from '../support/scratch.js';
import type { Server } from '../support/server.js';
import { until } from '../support/until.js';

describeWith(['browser'], 'reviewing a run on the dashboard', () => {
  const open = useBrowser();
  let server: Server;
  let folder: string;
  beforeAll(async () => {
    server = await serveProjects();
    folder = await playShowcase(server, 'shortener');
    writeFiles(folder, {
      '.env': 'KEY=1',
      '.git/info/exclude': 'logo.png',
      'logo.png': Buffer.from([0x89, 0, 0, 1]),
    });
  }, 300_000);
  const at = (page: string, query = '') =>
    `${server.url}/${page}/?project=shortener${query}#token=${server.token}`;

  describe.each([
    { screen: 'phone', theme: 'dark' },
    { screen: 'desktop', theme: 'light' },
  ] as const)('on a $screen, in the $theme theme', (visit) => {
    it('leads from the projects to the roadmap, its graph and its report', async () => {
      const page = await open(server.link, visit);
      await shows(page, '4 of 10 done');
      await expectNoFlaws(page);

      await page.getByRole('main').getByRole('link', { name: 'shortener' }).click();
      await page.getByRole('region', { name: 'Needs you' }).getByText('Should the limit count').waitFor();
      await expectNoFlaws(page);
      await page.getByLabel('Show', { exact: true }).selectOption('Not verified');
      const rows = page.getByRole('region', { name: 'Tasks' }).getByRole('link');
      await page.mouse.wheel(0, 2000);
      await until(async () => (await rows.count()) === 1);
      expect(await rows.innerText()).toMatch(/health route.*Unchecked/s);

      await link(page, 'Graph').click();
      await until(async () => (await page.locator('.react-flow__node').count()) === 10);
      await page.getByLabel('Edge from slugs to expiry').waitFor({ state: 'attached' });
      // The last task waits for all above it, which three arrows say: from health, postgres and docs.
      expect(await page.getByLabel(/to release$/).count()).toBe(3);
      await expectNoFlaws(page);

      await link(page, 'Report').click();
      await shows(page, 'Costliest tasks');
      expect(await page.getByRole('region', { name: 'Needs you' }).innerText()).toContain('DATABASE_URL');
      await expectNoFlaws(page);
      await link(page, /^Check failed after/).click();
      await shows(page, 'I will check the scheme');
    });

    it("shows a task's attempts, transcript, check, prompt, diff and log, each at its own address", async () => {
      const page = await open(at('task', '&id=validate'), visit);
      await shows(page, 'Schemes are compared after parsing');
      await page.getByRole('button', { name: 'more lines' }).click();
      await page.locator('pre').getByText('takes only web addresses').waitFor();
      await shows(page, /\$0\.4\d · 17\d(\.\d)?K tokens/);
      await expectNoFlaws(page);

      await link(page, 'Transcript').click();
      await page.getByRole('button', { name: /^Bash.*Failed/ }).click();
      await shows(page, 'false !== true');
      await expectNoFlaws(page);

      await link(page, 'Checks').click();
      await shows(page, /^Passed$/);
      await page.getByLabel('Attempt').selectOption({ index: 0 });
      await shows(page, /^Failed$/);
      await page.reload();
      await shows(page, /^Failed$/);

      await link(page, 'Prompt').click();
      await page.locator('pre').getByText('A link shortener on').waitFor();
      await link(page, 'Diff').click();
      await page.locator('.diff-code-insert').getByText('canParse').waitFor();
      await expectNoFlaws(page);
      await link(page, /^Log$/).click();
      await page.getByRole('region', { name: 'Raw log' }).getByText('duration_ms').last().waitFor();
      await page.goBack();
      await shows(page, '2 files changed');
    });

    it('shows a file in colour, browses the tree, and opens a file in its own window', async () => {
      const page = await open(at('files', '&path=src/store.js&line=12'), visit);
      await page.locator('.token.keyword').getByText('class').waitFor();
      await expectNoFlaws(page);

      const [own] = await Promise.all([
        page.context().waitForEvent('page'),
        link(page, 'Open in its own window').click(),
      ]);
      await shows(own, 'Links by slug');
      expect(await own.getByRole('navigation').count()).toBe(0);

      await link(page, 'Files').click();
      await link(page, 'logo.png').waitFor();
      expect(await page.getByRole('navigation', { name: 'File tree' }).innerText()).not.toMatch(
        /\.env|\.git/,
      );
      await link(page, 'logo.png').click();
      await shows(page, 'This is a binary file');
    });
  });

  it('shows a read-only token everything, and no control that changes it', async () => {
    const { token } = (await server.api('POST', '/api/tokens', { name: 'viewer', access: 'read' })).body;
    const page = await open(`${server.url}/roadmap/?project=shortener#token=${token}`, {
      expected: /WebSocket/,
    });
    await shows(page, 'Should the limit count');
    await link(page, /Generate short random slugs/).waitFor();
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    expect(await page.title()).toBe('(1) Roadmap · shortener · Lemming');

    await server.api('DELETE', '/api/tokens/viewer');
    await shows(page, 'Sign in to Lemming');
  });

  it('reverts a task, and cancels one that is running', async () => {
    const page = await open(at('task', '&id=health'));
    expect(existsSync(join(folder, 'src/health.js'))).toBe(true);
    await button(page, 'Revert').click();
    await submitDialog(page, 'Revert');
    await shows(page, 'Its change was reverted');
    expect(existsSync(join(folder, 'src/health.js'))).toBe(false);

    await page.goto('/task/?project=shortener&id=visits');
    await page.getByRole('button', { name: /^Bash.*Running/ }).waitFor();
    await choose(page, 'Actions for', 'Cancel task');
    await shows(page, /^Cancelled$/);
  });
});
