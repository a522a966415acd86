import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellRunner } from '../support/cli.js';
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
import { scratch } from '../support/scratch.js';
import type { Server } from '../support/server.js';
import { until } from '../support/until.js';

const DONE = 'echo "$ID" > "$ID.txt"; lemming complete "$ID"';
const submit = (result: object) => `lemming submit '${JSON.stringify(result)}'`;

describeWith(['browser'], 'working from the dashboard', () => {
  const open = useBrowser();
  let server: Server;
  beforeAll(async () => void (server = await serveProjects()));

  describe.each([
    { screen: 'phone', theme: 'light' },
    { screen: 'desktop', theme: 'dark' },
  ] as const)('on a $screen, in the $theme theme', (visit) => {
    let made = 0;
    async function project(tasks: string[], agent = DONE, page = 'roadmap') {
      const name = `${visit.screen}-${++made}`;
      const folder = writeProject(server, name, {
        config: { runner: shellRunner(agent), hooks: [], check: 'true', setup: 'true' },
        tasks: tasks.map((id) => ({ id, description: `Make ${id}` })),
      });
      const read = async (path: string) => (await server.api('GET', `/api/projects/${name}/${path}`)).body;
      return {
        folder,
        read,
        page: await open(`${server.url}/${page}/?project=${name}#token=${server.token}`, visit),
      };
    }

    it('edits, reorders, searches and deletes tasks, and edits the context', async () => {
      const { page, read } = await project(['a', 'b', 'c']);
      const order = async () => (await read('tasks')).items.map(({ id }) => id).join('');

      await button(page, 'Move Make a').hover();
      const target = await button(page, 'Move Make b').boundingBox();
      await page.mouse.down();
      await page.mouse.move(target?.x ?? 0, (target?.y ?? 0) + 20, { steps: 8 });
      await shows(page, 'At the place of Make b.');
      await page.mouse.up();
      await until(async () => (await order()) === 'bac');

      await choose(page, 'Actions for Make c', 'Edit');
      await page.getByLabel('Description').fill('Make coffee');
      await page.getByLabel('Waits for').selectOption('Only chosen tasks');
      await page.getByRole('checkbox', { name: 'Make b' }).check();
      await expectNoFlaws(page);
      await submitDialog(page, 'Save');
      await link(page, /Make coffee/).waitFor();
      expect(await read('tasks/c')).toMatchObject({ description: 'Make coffee', needs: ['b'] });

      await page.getByLabel('Search tasks').fill('COFFEE');
      await link(page, /Make a/).waitFor({ state: 'detached' });
      expect(page.url()).toContain('q=COFFEE');
      await choose(page, 'Actions for Make coffee', 'Delete');
      await submitDialog(page, 'Delete');
      await shows(page, 'No task matches');
      expect(await order()).toBe('ba');

      await link(page, 'Context').click();
      await button(page, 'Edit the context').click();
      await page.getByLabel('The context').fill('Use **tabs**.');
      await button(page, 'Save').click();
      await page.locator('strong').getByText('tabs').waitFor();
    });

    it('starts a run, ends a wait, answers a question, and retries with feedback', async () => {
      const seen = join(scratch(), 'limited');
      const limit = {
        type: 'trouble',
        kind: 'limit',
        message: 'Out of quota.',
        resets_at: Math.round(Date.now() / 1000) + 3600,
      };
      const { page, read } = await project(
        ['a'],
        `if [ ! -e ${seen} ]; then touch ${seen}; echo '${JSON.stringify(limit)}'
         elif grep -q 'Use a brush' "$PROMPT"; then ${DONE}
         elif grep -q Turquoise "$PROMPT"; then lemming fail "$ID" 'Out of spray'
         else lemming ask 'Which colour?'; fi`,
      );
      await button(page, 'Start').click();
      await shows(page, 'Out of quota.');
      expect(await page.getByRole('timer').innerText()).toMatch(/^(5\dm \d\ds|1h 00m)$/);
      await expectNoFlaws(page);
      await button(page, 'Try now').click();

      await shows(page, 'Which colour?');
      await page.getByLabel('Your answer').fill('Turquoise');
      await button(page, 'Answer').click();
      await shows(page, 'Out of spray');
      await button(page, 'Retry').click();
      await page.getByLabel('Feedback', { exact: true }).fill('Use a brush');
      await submitDialog(page, 'Retry');
      await shows(page, 'Verified');

      await choose(page, 'Actions for Make a', 'Reset');
      await submitDialog(page, 'Reset');
      await shows(page, '0 of 1 done');
      expect(await read('tasks/a')).toMatchObject({ status: 'pending', progress: [] });
    });

    it('stops after the running task, or at once', async () => {
      const go = join(scratch(), 'go');
      const { page, read } = await project(['a', 'b'], `until [ -e ${go}-$ID ]; do sleep 0.1; done; ${DONE}`);
      await button(page, 'Start').click();
      await shows(page, 'Working');
      await choose(page, 'Stop', 'Stop after this task');
      await shows(page, 'Stopping');
      writeFileSync(`${go}-a`, '');
      await button(page, 'Start').click();
      await link(page, /Make b.*Working/).waitFor();
      await choose(page, 'Stop', 'Stop now');
      await button(page, 'Start').waitFor();
      expect((await read('tasks')).items).toMatchObject([{ status: 'completed' }, { status: 'pending' }]);
    });

    it('turns one prompt into questions, a plan and merged work', async () => {
      const plan = {
        tasks: [
          { id: 'paint', description: 'Paint the shed', category: 'general', criteria: ['It is painted'] },
        ],
      };
      const sure = {
        root_cause: 9,
        solution: 9,
        evidence: [{ kind: 'reason', note: 'Seen.', file: 'README.md', line: 1 }],
        falsifiers: ['Looked.'],
        gaps: [],
      };
      const { page, folder } = await project(
        [],
        `case "$LEMMING_STEP" in _plan) ${submit({ questions: ['Which shed?'], tasks: [] })};; _plan*) ${submit(plan)};; *) ${submit(sure)}; ${DONE};; esac`,
      );
      await page.getByRole('radio', { name: 'Auto' }).click();
      await page.getByLabel('Goal').fill('Tidy the garden');
      await button(page, 'More options').click();
      await page.getByRole('switch', { name: 'Stop after the plan' }).click();
      await page.getByRole('switch', { name: 'ask questions' }).click();
      await submitDialog(page, 'Plan');

      await shows(page, 'Which shed?');
      await expectNoFlaws(page);
      await page.getByLabel('Your answer').fill('The old one');
      await button(page, 'Answer').click();
      await link(page, /Paint the shed/).waitFor();
      await expectNoFlaws(page);
      await button(page, 'Run the plan').click();
      await shows(page, /^Merged$/);
      expect(readFileSync(join(folder, 'paint.txt'), 'utf8')).toBe('paint\n');
      await link(page, /Paint the shed/).click();
      await page.getByRole('meter', { name: 'Root cause' }).waitFor();
      await expectNoFlaws(page);
      await link(page, 'README.md:1').click();
      await shows(page, 'A small link shortener');
      await link(page, 'Roadmap').click();
      await link(page, 'Runs').click();
      await link(page, /Tidy the garden.*Merged/).waitFor();
      await expectNoFlaws(page);
    });

    it('changes settings, hooks, memory and tokens', async () => {
      const { page, read } = await project([], DONE, 'settings');
      await page.getByLabel('Attempts per task').fill('5');
      await page.getByLabel('Cost per run').fill('12.50');
      await page.getByLabel('Protected paths').fill(' .github/** \n\n*.{pem,key}');
      await page.getByLabel('Check', { exact: true }).fill('');
      await expectNoFlaws(page);
      await button(page, 'Save').click();
      await shows(page, 'Settings saved.');
      const config = await read('config');
      expect([config.retries, config.max_run_cost, config.protect, config.check]).toEqual([
        5,
        12.5,
        ['.github/**', '*.{pem,key}'],
        undefined,
      ]);

      await link(page, 'Hooks').click();
      await page.getByRole('switch', { name: /^testing/ }).click();
      await page.getByRole('switch', { name: /^testing/, checked: true }).waitFor();
      expect((await read('config')).hooks).toEqual(['testing']);

      await link(page, 'Memory').click();
      await button(page, 'Remember').click();
      await page.getByLabel('What later tasks should know').fill('Releases are cut on Fridays');
      await submitDialog(page, 'Save');
      await button(page, 'Forget Releases are cut on Fridays').click();
      await submitDialog(page, 'Forget');
      await shows(page, 'Nothing remembered yet');

      await link(page, 'Server').click();
      await shows(page, 'the server runs its jobs itself');
      await link(page, 'Tokens').click();
      await button(page, 'New token').click();
      await page.getByLabel('Name').fill(visit.screen);
      await submitDialog(page, 'Create');
      const headers = {
        authorization: `Bearer ${await page.getByLabel('Token', { exact: true }).inputValue()}`,
      };
      const status = async () => (await server.api('GET', '/api/projects', undefined, headers)).status;
      expect(await status()).toBe(200);
      await page.keyboard.press('Escape');
      await button(page, `Revoke ${visit.screen}`).click();
      await submitDialog(page, 'Revoke');
      await shows(page, 'No named tokens');
      expect(await status()).toBe(401);
      await expectNoFlaws(page);
    });
  });

  it("shows a task's brief, and adds, edits and deletes its notes", async () => {
    writeProject(server, 'notes', { tasks: [{ id: 'a', description: 'Make a', progress: ['Stale'] }] });
    await server.api('PUT', '/api/projects/notes/tasks/a/brief', { text: 'The long version.' });
    const page = await open(`${server.url}/task/?project=notes&id=a#token=${server.token}`);
    await shows(page, 'The long version.');
    await page.getByLabel('New note').fill('Use the old parser');
    await button(page, 'Add note').click();
    await button(page, 'Edit note 2').click();
    await page.getByLabel('The note').fill('Use the new parser');
    await button(page, 'Save').click();
    await button(page, 'Edit note 2').waitFor();
    await button(page, 'Delete note 1').click();
    await submitDialog(page, 'Delete');
    await button(page, 'Edit note 2').waitFor({ state: 'detached' });
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect((await server.api('GET', '/api/projects/notes/tasks/a')).body.progress).toEqual([
      'Use the new parser',
    ]);
  });

  it('is usable by keyboard alone', async () => {
    writeProject(server, 'keys', { tasks: ['First'] });
    const page = await open(`${server.url}/files/?project=keys#token=${server.token}`);
    const descriptions = async () =>
      (await server.api('GET', '/api/projects/keys/tasks')).body.items.map((task) => task.description).join();
    await page.keyboard.type('gr');
    await link(page, /First/).waitFor();
    await page.keyboard.type('cSecond');
    await page.keyboard.press('Control+Enter');
    await link(page, /Second/).focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    await shows(page, /(Lifted|At the place of) Second\./);
    await page.keyboard.press('ArrowUp', { delay: 50 });
    await shows(page, 'At the place of First.');
    await page.keyboard.press('Space');
    await until(async () => (await descriptions()) === 'Second,First');

    await page.keyboard.press('j');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'First' }).waitFor();
    await page.keyboard.press('k');
    await page.getByRole('heading', { name: 'Second' }).waitFor();
    await page.keyboard.press('?');
    await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
  });
});
