// Benchmarks of the dashboard, in Chromium against a real `lemming serve` on loopback.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser, openTab } from '../support/dashboard/browser.js';
import { logOf, outputLines } from '../support/dashboard/logs.js';
import { writeProject } from '../support/dashboard/showcase.js';
import { launchServer, type Server } from '../support/server-process.js';
import { folderWith, median, type Row } from './measure.js';

const row = (work: string, value: number): Row => ({ work, value: Number(value.toFixed(1)), unit: 'ms' });
const p95 = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)] ?? NaN;

/** Runs in the page. `painted(text)` gives the time of day just after the first frame that had the text in it. */
const PAINTED = `window.painted = (text) => new Promise((resolve) => {
  const look = () => requestAnimationFrame(() => {
    if (!document.querySelector('main')?.innerText.includes(text)) return look();
    setTimeout(() => resolve(performance.timeOrigin + performance.now()));
  });
  look();
});`;

/** Runs in the page. Scrolls for 240 frames and gives the time of each. */
const scrolling = (scroller: string, pixelsAFrame: number) => `(async () => {
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < 240; ) {
    ${scroller}.scrollBy(0, ${pixelsAFrame});
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
})()`;

const painted = (page: Page, text: string) => page.evaluate<number>(`painted(${JSON.stringify(text)})`);
const timeOfDay = () => performance.timeOrigin + performance.now();

/** A tab that is logged in and has nothing cached, and how long it took from the address to `text` on screen. */
async function timedOpen(browser: Browser, server: Server, view: string, text: string) {
  const { page } = await openTab(browser, `${server.url}/api/health`);
  await page.request.post('/api/session', { headers: { authorization: `Bearer ${server.token}` } });
  await page.addInitScript(PAINTED);
  const start = timeOfDay();
  await page.goto(view, { waitUntil: 'commit' });
  return { page, ms: (await painted(page, text)) - start };
}

async function medianOpen(...open: Parameters<typeof timedOpen>): Promise<number> {
  const times = [];
  while (times.length < 5) {
    const { page, ms } = await timedOpen(...open);
    times.push(ms);
    await page.context().close();
  }
  return median(times);
}

async function eventToScreen(page: Page, write: (text: string) => unknown): Promise<number> {
  const times = [];
  while (times.length < 100) {
    const text = `mark ${times.length}.`;
    const shown = painted(page, text);
    await sleep(20 + Math.random() * 60);
    const start = timeOfDay();
    await write(text);
    times.push((await shown) - start);
  }
  return p95(times);
}

function frameRows(what: string, times: number[]): Row[] {
  return [
    row(`Dashboard, scroll ${what}, median frame`, median(times)),
    row(`Dashboard, scroll ${what}, p95 frame`, p95(times)),
  ];
}

async function roadmapRows(browser: Browser, server: Server, size: number): Promise<Row[]> {
  const tasks = Array.from({ length: size }, (_, index) => ({
    id: `t${index}`,
    description: `Job ${index}. ${'Change the parser so that it reports the line. '.repeat(4)}`,
    ...(index < size / 2 && {
      status: 'completed',
      verdict: 'verified',
      attempts: 1,
      run_time: 95,
      cost: 0.4,
      progress: ['Read the parser and its tests. '.repeat(5), 'Added the line to each error. '.repeat(5)],
    }),
  }));
  writeProject(server, `p${size}`, { tasks });
  const open = [browser, server, `/roadmap/?project=p${size}`, `Job ${size / 2}.`] as const;
  const { page, ms } = await timedOpen(...open);
  const edit = (description: string) =>
    server.api('PATCH', `/api/projects/p${size}/tasks/t${size / 2}`, { description });
  const event = await eventToScreen(page, edit);
  await edit(open[3]);
  const frames = await page.evaluate<number[]>(scrolling('window', 40));
  await page.context().close();
  return [
    row(`Dashboard, open ${size} tasks that the server has never read`, ms),
    row(`Dashboard, open ${size} tasks`, await medianOpen(...open)),
    row(`Dashboard, from a REST write to the screen, ${size} tasks, p95`, event),
    ...frameRows(`${size} tasks`, frames),
  ];
}

async function logRows(browser: Browser, server: Server): Promise<Row[]> {
  writeProject(server, 'log', { tasks: [{ id: 'a', description: 'A long job' }] });
  const log = logOf(server, 'log', 'a');
  const block = Buffer.from(outputLines(0, 50_000));
  for (let size = 0; size < 500 * 2 ** 20; size += block.length) appendFileSync(log, block);
  appendFileSync(log, 'the end\n');
  const open = [browser, server, '/task/?project=log&id=a&tab=log', 'the end'] as const;
  const opening = await medianOpen(...open);
  const { page } = await timedOpen(...open);
  const event = await eventToScreen(page, (text) => appendFileSync(log, `${text}\n`));
  const frames = await page.evaluate<number[]>(
    scrolling(`document.querySelector('[aria-label="Raw log"]')`, -40),
  );
  return [
    row('Dashboard, open the tail of a 500 MB log', opening),
    row('Dashboard, from a log line to the screen, p95', event),
    ...frameRows('a 500 MB log', frames),
  ];
}

export async function dashboardSpeed(): Promise<Row[]> {
  const projects = folderWith();
  const browser = await launchBrowser();
  const server = await launchServer({ folder: projects, projects, home: folderWith() });
  try {
    return [
      ...(await roadmapRows(browser, server, 1000)),
      ...(await roadmapRows(browser, server, 10_000)),
      ...(await logRows(browser, server)),
    ];
  } finally {
    await browser.close();
    await server.stop();
  }
}
