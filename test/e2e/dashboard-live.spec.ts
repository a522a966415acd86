import { appendFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { flakyProxy } from '../support/dashboard/flaky-proxy.js';
import { logOf, outputLines } from '../support/dashboard/logs.js';
import { writeProject } from '../support/dashboard/showcase.js';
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
import type { Server } from '../support/server.js';

const MB = 2 ** 20;
const LOST_CONNECTION = /WebSocket|net::ERR_/;
const rawLog = (page: Page) => page.getByRole('region', { name: 'Raw log' });

describeWith(['browser'], 'the dashboard when things go wrong', () => {
  const open = useBrowser();
  let server: Server;
  beforeAll(async () => void (server = await serveProjects()));

  function project(name: string, tasks: object[] = [{ id: 'a', description: 'Make a' }]) {
    const folder = writeProject(server, name, { tasks });
    return {
      folder,
      api: async (method: string, path: string, body?: object) =>
        (await server.api(method, `/api/projects/${name}/${path}`, body)).body,
      at: (page: string, query = '', origin = server.url) =>
        `${origin}/${page}/?project=${name}${query}#token=${server.token}`,
    };
  }

  it('shows each line and note once, through a proxy that keeps dropping connections', async () => {
    const { at, api } = project('dropped');
    const proxy = await flakyProxy(() => server.url);
    const log = logOf(server, 'dropped', 'a');
    const page = await open(at('task', '&id=a&tab=log', proxy.url), { expected: LOST_CONNECTION });
    expect(page.url()).not.toContain(server.token);

    const lines = Array.from({ length: 12 }, (_, index) => `line ${index} ✓`);
    for (const [index, line] of lines.entries()) {
      const bytes = Buffer.from(`${line}\n`);
      appendFileSync(log, bytes.subarray(0, -2));
      if (index % 3 === 1) proxy.drop();
      await api('POST', 'tasks/a/progress', { text: line });
      appendFileSync(log, bytes.subarray(-2));
      if (index % 3 === 2) await shows(page, line);
    }
    expect((await rawLog(page).innerText()).trim().split('\n')).toEqual(lines);
    await link(page, 'Overview').click();
    const notes = page.getByRole('region', { name: 'Notes' }).getByRole('listitem');
    await notes.getByText('line 11').waitFor();
    expect(await notes.allInnerTexts()).toEqual(lines);
  });

  it('says that it is offline, keeps what was typed, and catches up', async () => {
    const { at, api } = project('offline');
    const proxy = await flakyProxy(() => server.url);
    const page = await open(at('roadmap', '', proxy.url), { expected: LOST_CONNECTION });
    await page.getByLabel('New task').fill('Typed in a tunnel');
    const comeBack = proxy.goDown();
    await shows(page, 'No connection to the server');
    await expectNoFlaws(page);
    await button(page, 'Add task').click();
    await shows(page, 'The server cannot be reached');
    await link(page, /Make a/).click();
    await shows(page, 'That page needs the server');
    await api('POST', 'tasks', { description: 'Added meanwhile' });

    comeBack();
    await link(page, /Added meanwhile/).waitFor();
    await page.reload();
    await button(page, 'Add task').click();
    await link(page, /Typed in a tunnel/).waitFor();
    expect((await api('GET', 'tasks')).total).toBe(3);
  });

  it('opens the tail of a 500 MB log, says what it leaves out, and stays small under a flood', async () => {
    const { at } = project('huge');
    const log = logOf(server, 'huge', 'a');
    writeFileSync(log, `the very start\n${outputLines(0, 3000)}`);
    truncateSync(log, 480 * MB);
    appendFileSync(log, `${'x'.repeat(20 * MB)}\nthe end\n`);
    const page = await open(at('task', '&id=a&tab=log'));
    await shows(page, 'the end');
    await shows(page, /^524\.\d MB earlier not shown$/);
    const devtools = await page.context().newCDPSession(page);
    const heap = async () => {
      await devtools.send('HeapProfiler.collectGarbage');
      return (await devtools.send('Runtime.getHeapUsage')).usedSize;
    };
    const before = await heap();

    for (let round = 1; round <= 20; round++) {
      appendFileSync(log, `${outputLines(0, round % 10 ? 6000 : 100_000)}round ${round}.\n`);
      await shows(page, `round ${round}.`);
    }
    expect((await heap()) - before).toBeLessThan(10 * MB);
    expect(await page.locator('*').count()).toBeLessThan(1000);

    await page.getByRole('main').getByRole('button', { name: 'Start' }).click();
    await shows(page, 'the very start');
    await shows(page, /MB later not shown/);
    await button(page, 'Latest').click();
    await shows(page, 'round 20.');
  });

  it('stays where someone has scrolled to while the log grows', async () => {
    const { at } = project('reading');
    const log = logOf(server, 'reading', 'a');
    writeFileSync(log, outputLines(0, 500));
    const page = await open(at('task', '&id=a&tab=log'));
    await rawLog(page).getByText('case 499:').hover();
    await page.mouse.wheel(0, -100_000);
    await shows(page, 'case 0:');
    appendFileSync(log, outputLines(500, 30_000));
    await shows(page, /later not shown/);
    await shows(page, 'case 0:');
    await button(page, 'Latest').click();
    await shows(page, 'case 30499:');
    appendFileSync(log, outputLines(30_500, 200));
    await shows(page, 'case 30699:');
  });

  it('draws only the rows in view of 10,000 tasks, and finds any of them', async () => {
    const tasks = Array.from({ length: 10_000 }, (_, index) => ({
      id: `t${index}`,
      description: `Job ${index}.`,
      status: index < 5000 ? 'completed' : 'pending',
    }));
    const page = await open(project('long', tasks).at('roadmap'));
    await link(page, /Job 5000\./).waitFor();
    await button(page, 'Show 4,996 earlier tasks').click();
    await link(page, /Job 0\./).waitFor();
    expect(await page.getByRole('link').count()).toBeLessThan(60);
    await page.getByLabel('Search tasks').fill('9876');
    await link(page, /Job 9876\./).waitFor();
    await link(page, /^Tasks/).click();
    await link(page, /Job 5000\./).waitFor();
    expect(await page.getByLabel('Search tasks').inputValue()).toBe('');
    await link(page, 'Graph').click();
    await shows(page, '9,880 tasks further from the work at hand are left out');
  });

  it('reports an edit that raced another, and loses neither', async () => {
    const { at, api } = project('raced');
    const page = await open(at('roadmap'));
    await choose(page, 'Actions for Make a', 'Edit');
    await page.getByLabel('Description').fill('Mine');
    await api('PATCH', 'tasks/a', { description: 'Theirs', model: 'their-model' });
    await page.getByRole('dialog').getByRole('alert').getByText('Theirs', { exact: true }).waitFor();
    expect([
      await page.getByLabel('Description').inputValue(),
      await button(page, 'Save').isDisabled(),
    ]).toEqual(['Mine', true]);

    await expectNoFlaws(page);
    await button(page, 'Keep mine').click();
    await submitDialog(page, 'Save');
    await link(page, /Mine/).waitFor();
    expect(await api('GET', 'tasks/a')).toMatchObject({ description: 'Mine', model: 'their-model' });
  });

  it('names a fault in a hand edit, and goes on once it is mended', async () => {
    const { at, folder } = project('broken');
    const file = join(folder, 'tasks.yml');
    const sound = readFileSync(file, 'utf8');
    const page = await open(at('roadmap'));
    await link(page, /Make a/).waitFor();
    writeFileSync(file, `${sound}  - [`);
    await shows(page, 'The roadmap file cannot be read');
    await expectNoFlaws(page);
    writeFileSync(file, `${sound}  - By hand\n`);
    await link(page, /By hand/).waitFor();
    expect(await page.getByRole('main').getByRole('alert').count()).toBe(0);
  });

  it('keeps markup from agents and files as text', async () => {
    const markup = '**bold** <b id="made">tag</b> [a link](/api/health) ![a picture](/icon.svg)';
    const { at, folder } = project('markup', [
      { id: 'a', description: `Title\n\n${markup}`, progress: [markup] },
    ]);
    writeFileSync(join(folder, 'page.html'), markup);
    writeFileSync(
      logOf(server, 'markup', 'a'),
      `${markup} \u001b]8;;/api/health\u0007a terminal link\u001b]8;;\u0007\n`,
    );
    const page = await open(at('task', '&id=a'));
    const expectInert = async () => {
      await shows(page, '<b id="made">tag</b>');
      expect(await page.locator('#made, main img, a[href$="health"]').count()).toBe(0);
    };
    await expectInert();
    expect(await page.locator('strong').count()).toBe(2);
    await link(page, /^Log$/).click();
    await shows(page, 'a terminal link');
    await expectInert();
    await page.goto('/files/?project=markup&path=page.html');
    await expectInert();
  });

  it('says so when an address names nothing', async () => {
    const page = await open(project('known').at('task', '&id=gone'), { expected: /404/ });
    await shows(page, 'The roadmap has no such task');
    await page.goto('/roadmap/?project=unknown');
    await page.getByRole('main').getByRole('alert').getByText('unknown').waitFor();
    await page.goto('/nowhere/');
    await shows(page, 'There is no page at this address');
  });
});
