import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { serveOnLoopback } from '../loopback.js';
import { scratch } from '../scratch.js';
import type { ServerSetting } from '../server-process.js';
import { startServer } from '../server.js';
import { flawsOf } from './audit.js';
import { launchBrowser, openTab, type Visit } from './browser.js';

export async function serveProjects({ args, env }: Pick<ServerSetting, 'args' | 'env'> = {}) {
  const folder = scratch();
  // Otherwise the doctor would look for a model on this machine's usual ports.
  const noModels = await serveOnLoopback((_, response) => response.writeHead(404).end());
  return startServer({ folder, projects: folder, args, env: { LEMA_BASE_URL: noModels.url, ...env } });
}

/** One browser for a suite. A test fails if one of its tabs had a problem that it did not expect. */
export function useBrowser() {
  let browser: Browser;
  const tabs: { page: Page; problems: string[]; expected?: RegExp }[] = [];
  beforeAll(async () => void (browser = await launchBrowser()), 600_000);
  afterAll(() => browser.close());
  afterEach(async () => {
    const ended = tabs.splice(0);
    const problems = ended.flatMap(({ problems, expected }) =>
      problems.filter((text) => !expected?.test(text)),
    );
    await Promise.all(ended.map(({ page }) => page.context().close()));
    expect(problems).toEqual([]);
  });
  return async (address: string, visit: Visit & { expected?: RegExp } = {}) => {
    const tab = await openTab(browser, address, visit);
    tabs.push({ ...tab, expected: visit.expected });
    return tab.page;
  };
}

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name }).first();
export const shows = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

export async function choose(page: Page, menu: string, item: string) {
  await page.getByRole('button', { name: menu }).first().click();
  await page.getByRole('menuitem', { name: item }).click();
}

export const submitDialog = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true }).click();

/** With `DASHBOARD_PICTURES` set to a folder, it also keeps a picture of the page there, to be looked at. */
export async function expectNoFlaws(page: Page) {
  const folder = process.env.DASHBOARD_PICTURES;
  if (folder) await page.screenshot({ path: join(folder, `${Date.now()}.png`), animations: 'disabled' });
  expect(await flawsOf(page)).toEqual([]);
}
