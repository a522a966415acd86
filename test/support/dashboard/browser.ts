// Needs no test runner, so the benchmark and the screenshots use it too.
import { execFile, execFileSync } from 'node:child_process';
import { promisify } from 'node:util';
import { type Browser, chromium, type Page } from 'playwright-core';
import { installed } from '@lemming/base/install.js';
import { withLock } from '@lemming/base/lock.js';

export const SCREENS = {
  phone: { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
  desktop: { viewport: { width: 1360, height: 860 } },
};

export interface Visit {
  readonly screen?: keyof typeof SCREENS;
  readonly theme?: 'light' | 'dark';
}

/** Builds the dashboard if it is stale, one caller at a time, and starts the Chromium on PATH. */
export async function launchBrowser(): Promise<Browser> {
  await withLock(installed('dist', 'web.lock'), () =>
    promisify(execFile)(process.execPath, [installed('scripts', 'build-web.mjs')]),
  );
  return chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      // Names under .test stand for a public address. No other name is looked up.
      '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
      '--no-proxy-server',
    ],
  });
}

/** A tab with cookies of its own. `problems` collects console errors, uncaught errors and requests to other hosts. */
export async function openTab(
  browser: Browser,
  address: string,
  { screen = 'desktop', theme = 'light' }: Visit = {},
): Promise<{ page: Page; problems: string[] }> {
  const { origin } = new URL(address);
  const context = await browser.newContext({
    ...SCREENS[screen],
    colorScheme: theme,
    locale: 'en-GB',
    baseURL: origin,
  });
  // The limit only ends a hang, and must hold on a busy machine.
  context.setDefaultTimeout(90_000);
  const problems: string[] = [];
  context.on(
    'console',
    (message) => message.type() === 'error' && problems.push(`${message.text()} (${message.location().url})`),
  );
  context.on('weberror', (error) => problems.push(error.error().message));
  context.on(
    'request',
    (request) => new URL(request.url()).origin !== origin && problems.push(`Asked for ${request.url()}`),
  );
  const page = await context.newPage();
  await page.goto(address);
  if (address.includes('#token=')) await page.getByLabel('Connection').getByText('Live').waitFor();
  return { page, problems };
}
