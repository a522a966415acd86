import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import express from 'express';
import { noteRefusedHost } from '@lemming/engine/state/refused-hosts.js';
import { flakyProxy } from '../support/dashboard/flaky-proxy.js';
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
import { serveOnLoopback } from '../support/loopback.js';
import { describeWith } from '../support/needs.js';
import { startRedis } from '../support/redis.js';
import { beforeRemoval, scratch, scratchRepo } from '../support/scratch.js';
import type { Server } from '../support/server.js';
import { launchWorker, WORKER_TOKEN } from '../support/worker-process.js';

describeWith(['browser', 'redis'], 'setting up from the dashboard', () => {
  const open = useBrowser();

  describe.each([
    { screen: 'phone', theme: 'light' },
    { screen: 'desktop', theme: 'dark' },
  ] as const)('on a $screen, in the $theme theme', (visit) => {
    it('leads an empty install from the login, through the doctor, to a first task', async () => {
      const empty = await serveProjects();
      const page = await open(empty.url, { ...visit, expected: /401.*api\/session/ });
      await page.getByLabel('Token').fill('wrong');
      await button(page, 'Sign in').click();
      await page.getByRole('main').getByRole('alert').waitFor();
      await expectNoFlaws(page);
      await page.getByLabel('Token').fill(empty.link);
      await button(page, 'Sign in').click();

      await button(page, 'Run the doctor').click();
      await page.getByRole('img', { name: 'ok' }).first().waitFor();
      await expectNoFlaws(page);
      await button(page, 'New project').click();
      await page.getByLabel('Name').fill('My app');
      await submitDialog(page, 'Create');
      await page.getByLabel('New task').fill('Say hello');
      await button(page, 'Add task').click();
      await link(page, /Say hello/).waitFor();

      await choose(page, 'Theme, help and sign out', 'Sign out');
      await shows(page, 'Sign in to Lemming');
    });
  });

  it('names the remedy when there is no engine, and still runs the demo', async () => {
    const env = { LEMMING_SANDBOX: 'docker', DOCKER_HOST: `unix://${join(scratch(), 'none.sock')}` };
    const page = await open((await serveProjects({ env })).link);
    await shows(page, /--sandbox none/);
    await expectNoFlaws(page);
    await button(page, 'Run the demo').click();
    await shows(page, '4 of 4 done');
    await shows(page, /^Finished/);
    await expectNoFlaws(page);
  });

  it('clones a repository, says why another cannot be cloned, and switches between projects', async () => {
    const server = await serveProjects();
    writeProject(server, 'older', { tasks: ['Make a'] });
    const hosted = scratch();
    execFileSync('git', ['clone', '-q', '--bare', scratchRepo({ 'NOTES.md': 'Cloned.' }), 'shop.git'], {
      cwd: hosted,
    });
    execFileSync('git', ['update-server-info'], { cwd: join(hosted, 'shop.git') });
    const { url } = await serveOnLoopback(express().use(express.static(hosted)));
    const page = await open(server.link, { screen: 'phone', expected: /40\d.*api\/projects/ });

    await button(page, 'New project').click();
    await page.getByLabel('Git URL').fill(`${url}/missing.git`);
    await submitDialog(page, 'Clone');
    await page.getByRole('dialog').getByRole('alert').getByText('not found').waitFor();
    await expectNoFlaws(page);
    await page.getByLabel('Git URL').fill(` ${url}/shop.git `);
    await submitDialog(page, 'Clone');
    await shows(page, 'No tasks yet');
    await expectNoFlaws(page);
    await link(page, 'Projects').click();
    await page.getByRole('heading', { name: 'older' }).waitFor();
    await link(page, 'Files').click();
    await link(page, 'NOTES.md').waitFor();

    await choose(page, 'Switch project', 'older');
    await link(page, /Make a/).waitFor();
  });

  it('works under its public name, hands a phone its login, and refuses another name', async () => {
    const proxy = await flakyProxy(() => server.url);
    const origin = proxy.url.replace('127.0.0.1', 'lemming.test');
    const server: Server = await serveProjects({ args: ['--public-url', origin] });
    writeProject(server, 'far', { tasks: [] });
    // Chromium remarks on this header wherever a name is served without TLS.
    const expected = /Cross-Origin-Opener-Policy header has been ignored/;
    const page = await open(`${origin}/roadmap/?project=far#token=${server.token}`, { expected });
    await page.getByLabel('New task').fill('From afar');
    await button(page, 'Add task').click();
    await link(page, /From afar/).waitFor();

    await page.goto('/settings/?section=tokens');
    await button(page, 'New token').click();
    await page.getByLabel('Name').fill('phone');
    await submitDialog(page, 'Create');
    await page.getByRole('img', { name: 'QR code' }).waitFor();
    await expectNoFlaws(page);
    const phone = await open(await page.getByLabel('Login link', { exact: true }).inputValue(), {
      screen: 'phone',
      expected,
    });
    await shows(phone, '0 of 1 done');

    await shows(
      await open(origin.replace('lemming', 'other'), { expected: /403|Cross-Origin-Opener/ }),
      '--public-url',
    );
    await shows(await open(proxy.url), 'Sign in to Lemming');
  });

  it('lists workers, skills and refused hosts', async () => {
    const redis = await startRedis();
    beforeRemoval(redis.kill);
    const server = await serveProjects({ env: { REDIS_URL: redis.url, LEMMING_WORKER_TOKEN: WORKER_TOKEN } });
    const folder = writeProject(
      server,
      'fleet',
      { tasks: [] },
      {
        '.lemming/skills/release/SKILL.md':
          '---\nname: release\ndescription: Cut a release\n---\nTag **main** first.',
      },
    );
    const page = await open(`${server.url}/settings/?project=fleet&section=server#token=${server.token}`);
    await shows(page, 'No worker is connected');
    const worker = launchWorker({ name: 'attic', home: scratch(), apiUrl: server.url, redisUrl: redis.url });
    beforeRemoval(() => worker.kill());
    await page.getByRole('region', { name: 'Workers' }).getByText('attic').waitFor();
    await page.getByText('No task can run yet').waitFor({ state: 'detached' });
    await expectNoFlaws(page);

    await link(page, 'Skills').click();
    await page.getByRole('button', { name: 'Cut a release' }).click();
    await shows(page, 'Tag main first.');

    const remedy = 'Allow example.com in config.yml';
    noteRefusedHost(server.home, {
      host: 'example.com',
      port: 443,
      reason: 'not allowed',
      remedy,
      folder,
      at: Date.now() / 1000,
    });
    await link(page, 'Refused hosts').click();
    await shows(page, remedy);
    await expectNoFlaws(page);
  });
});
