import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { readConversation } from '@lemming/agent/context/conversation-file.js';
import { currentWaits } from '@lemming/engine/state/waits.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import { cliProject, GOOD_RUNNER } from '../support/cli.js';
import { operatorWith } from '../support/runner-plan.js';
import { scratch } from '../support/scratch.js';
import { startServer } from '../support/server.js';

const SAMPLE = join(import.meta.dirname, 'samples/v1');

/** A state folder is named after its project's path, so the sample's is put where this copy looks for it. */
function thaw() {
  const project = cliProject({ folder: scratch() });
  cpSync(join(SAMPLE, 'project'), project.folder, { recursive: true });
  cpSync(join(SAMPLE, 'home'), project.home, { recursive: true });
  const { stateDir } = locateProject({ cwd: project.folder, home: project.home });
  cpSync(join(SAMPLE, 'state'), stateDir, { recursive: true });
  return { ...project, json: async (...args: string[]) => JSON.parse(await project.ok(...args, '--json')) };
}

describe('what version 1 stored', () => {
  it('shows its tasks, records, logs, runs, memory, hosts and settings', async () => {
    const { status, json, ok, home } = thaw();
    expect((await status()).tasks).toMatchObject([
      { id: 'landed', verdict: 'verified', progress: ['Wrote the hours'] },
      { id: 'failed', reason: 'No price list' },
      { id: 'asks', question: 'Which currency?' },
    ]);
    expect((await json('report')).totals).toMatchObject({ tokens: 360, cost: 0.75 });
    expect((await json('runs')).items).toMatchObject([{ kind: 'exec', prompt: 'Do a side job' }]);
    for (const [command, text] of [
      ['logs landed', 'test -e agent.sh'],
      ['diff landed', '+Opening hours'],
      ['diff failed', '+Half done'],
      ['brief asks', 'Think of the tourists.'],
      ['memory search cents', 'Prices are in cents'],
      ['allow', 'cdn.example.com'],
    ] as const) {
      expect(await ok(...command.split(' '))).toContain(text);
    }
    expect(operatorWith({ LEMMING_HOME: home }).settings.allow_hosts).toEqual(['packages.example.com']);
    expect(readConversation(join(SAMPLE, 'conversation.json'))).toHaveLength(3);
  });

  it('keeps a usage limit until its reset', () => {
    const clock = jest.spyOn(Date, 'now').mockReturnValue(0);
    const waits = currentWaits(join(SAMPLE, 'home'));
    clock.mockRestore();
    expect(waits).toMatchObject([{ runner: 'full', reason: 'Full.' }]);
  });

  it('goes on from its saved work, and reverts what it landed', async () => {
    const { ok, folder } = thaw();
    await ok('cancel', 'asks');
    await ok('uncomplete', 'failed');
    await ok('run', '--runner', GOOD_RUNNER);
    await ok('revert', 'landed');
    expect(['prices.txt', 'hours.txt'].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);
  });

  it('lets its token in, to read an attempt and its transcript', async () => {
    const server = await startServer(thaw());
    const authorization = `Bearer ${readFileSync(join(SAMPLE, 'made-up-token.txt'), 'utf8').trim()}`;
    const get = (path: string) =>
      server.api('GET', `/api/projects/-/tasks/landed/${path}`, undefined, { authorization });
    const [{ id, outcome }] = (await get('attempts')).body.items;
    expect(outcome).toBe('landed');
    expect(JSON.stringify((await get(`attempts/${id}/transcript`)).body)).toContain('Done.');
  });
});
