import { installed } from '@lemming/base/install.js';
import { startProgram } from '../support/cli.js';
import { describeWith } from '../support/needs.js';

async function chaos(form: string, kills: number) {
  const args = [
    'test/chaos/main.ts',
    '--built',
    '--untimed',
    '--seed',
    '1',
    '--form',
    form,
    '--kills',
    `${kills}`,
  ];
  return startProgram([process.execPath, '--import', 'tsx', ...args], { cwd: installed(), env: process.env })
    .ended;
}

const CLEAN = { code: 0, stdout: expect.stringMatching(/ 0 violations\n$/) };

describeWith(['flock'], 'a short chaos, embedded', () => {
  it('breaks no promise', async () => expect(await chaos('none', 8)).toMatchObject(CLEAN), 300_000);
});

describeWith(['flock', 'compose'], 'a short chaos under compose', () => {
  it('breaks no promise', async () => expect(await chaos('compose', 6)).toMatchObject(CLEAN), 900_000);
});
