// Makes the pictures in docs/images from a real run with a scripted agent: `npx tsx scripts/screenshots.ts`.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchBrowser, openTab } from '../test/support/dashboard/browser.js';
import { playShowcase } from '../test/support/dashboard/showcase.js';
import { launchServer } from '../test/support/server-process.js';

const IMAGES = join(import.meta.dirname, '../docs/images');
const SECONDS_A_TOOL_CALL = 4;
const PICTURES = [
  {
    name: 'roadmap',
    theme: 'light',
    view: 'roadmap/?project=shortener',
    ready: 'Counting in resolve()',
  },
  {
    name: 'task',
    theme: 'dark',
    view: 'task/?project=shortener&id=expiry&tab=transcript',
    ready: 'Links now expire',
  },
] as const;

const root = mkdtempSync(join(tmpdir(), 'lemming-screenshots-'));
const projects = join(root, 'projects');
mkdirSync(projects);
const browser = await launchBrowser();
const server = await launchServer({ folder: projects, projects, home: join(root, 'home') });
try {
  await playShowcase(server, 'shortener', SECONDS_A_TOOL_CALL);
  for (const { name, theme, view, ready } of PICTURES) {
    const { page } = await openTab(browser, `${server.url}/${view}#token=${server.token}`, { theme });
    await page.setViewportSize({ width: 1280, height: 950 });
    await page.getByText(ready).waitFor();
    for (const call of await page.getByRole('button', { name: /^Bash/ }).all())
      await call.dispatchEvent('click');
    await page.evaluate('document.fonts.ready');
    await page.screenshot({ path: join(IMAGES, `${name}.png`), animations: 'disabled' });
  }
} finally {
  await browser.close();
  await server.stop();
  rmSync(root, { recursive: true, force: true });
}
