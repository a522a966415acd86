import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { IN_SANDBOX } from '@lemming/queue/job.js';
import fc from 'fast-check';
import { quote } from 'shlex';
import { JOB_TOKEN, operatorWith, planOf } from '../../../test/support/runner-plan.js';
import { scratch, writeFiles } from '../../../test/support/scratch.js';
import { defaultRunner, explainRunners, resolveRunner } from './resolve.js';
import type { RunnerRequest } from './runner.js';

const KEYS = {
  ANTHROPIC_API_KEY: 'anthropic-made-up',
  OPENAI_API_KEY: 'openai-made-up',
  GEMINI_API_KEY: 'gemini-made-up',
};
/** No model server answers there, and the address is this machine's. */
const NO_LOCAL = { LEMMING_LOCAL_URL: 'http://127.0.0.1:0' };
const operator = operatorWith(KEYS);
const CLIS = ['./agy', 'aider', 'claude', 'codex', 'gemini', 'opencode'];

async function argv(command: string, fields: Partial<RunnerRequest> = {}) {
  return (await planOf(command, { operator, ...fields })).launch.argv;
}

function programs(...names: string[]) {
  const folder = scratch(Object.fromEntries(names.map((name) => [name, '#!/bin/sh\n'])));
  for (const name of names) chmodSync(join(folder, name), 0o755);
  return folder;
}

describe('the command line', () => {
  it.each([
    ['claude', 'claude'],
    [' Claude ', 'claude'],
    ['./bin/claude-work --model opus', 'claude'],
    ['codex exec', 'codex'],
    ['my-claude', 'my-claude'],
    ['./local-agent.sh', 'local-agent.sh'],
  ])('takes %j for %s', async (command, name) => {
    expect((await resolveRunner(command, operator)).name).toBe(name);
  });

  it.each(['', '  ', 'claude "open'])('refuses %j', async (command) => {
    await expect(resolveRunner(command, operator)).rejects.toMatchObject({ code: 'invalid' });
  });

  it.each([
    ['./agy', '--dangerously-skip-permissions'],
    ['aider', '--yes-always'],
    ['claude', '--dangerously-skip-permissions'],
    ['codex', '--dangerously-bypass-approvals-and-sandbox'],
    ['gemini', '--yolo'],
    ['opencode', '--auto'],
  ])('drops only the approval flag of %s for --no-yolo', async (command, flag) => {
    const full = await argv(command);
    expect(full).toContain(flag);
    expect(await argv(command, { yolo: false })).toEqual(full.filter((word) => word !== flag));
  });

  it('keeps only the subcommand, the given words and the prompt for --no-defaults', async () => {
    expect(await argv('claude -p', { defaults: false, args: ['--x'] })).toEqual([
      'claude',
      '-p',
      '--x',
      'Do it.',
    ]);
    expect(await argv('codex', { defaults: false })).toEqual(['codex', 'exec', 'Do it.']);
  });

  it("lets a user's flag replace ours in any spelling", async () => {
    const words = await argv('codex exec --yolo -m own', {
      model: 'setting',
      args: ['--model=after', '--color', 'never'],
    });
    expect(words).toEqual([
      'codex',
      'exec',
      '--json',
      '--skip-git-repo-check',
      '--ephemeral',
      '--yolo',
      '-m',
      'own',
      '--color',
      'never',
    ]);
  });

  it('passes the model, the effort and the money that is left', async () => {
    const words = await argv('claude', { model: 'opus', effort: 'ultra', maxCost: 1.5 });
    expect(words.join(' ')).toContain('--effort max --max-budget-usd 1.5000 --model opus');
  });

  it('adds no flag to a template', async () => {
    expect(await argv('claude --x={{prompt}}', { model: 'm', args: ['-v'] })).toEqual([
      'claude',
      '--x=Do it.',
      '-v',
    ]);
  });

  it("gives a custom command its own words, then the run's, then the prompt", async () => {
    expect(await argv('python3 a.py', { args: ['-v'], model: 'm' })).toEqual([
      'python3',
      'a.py',
      '-v',
      '--model',
      'm',
      'Do it.',
    ]);
  });

  it('passes any word and any prompt untouched', async () => {
    const text = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom("$& $' `id` $(id)", 'a\n"b"', '#c'),
    );
    const check = fc.asyncProperty(text, text, async (word, prompt) => {
      const words = await argv(`./agent ${quote(`x${word}`)} "<{{prompt}}>"`, {
        prompt: `${prompt}{{prompt}}`,
      });
      expect(words).toEqual(['./agent', `x${word}`, `<${prompt}{{prompt}}>`]);
    });
    await fc.assert(check, { seed: 1 });
  });

  it.each([...CLIS, './agent', './agent --in={{prompt}}'])(
    'keeps a 300 KB prompt whole and out of the arguments of %s',
    async (command) => {
      const prompt = 'é "quoted"\n'.repeat(26_000);
      const { launch } = await planOf(command, { operator, prompt });
      expect(launch.prompt).toBe(prompt);
      expect(launch.argv.join(' ').length).toBeLessThan(1000);
      expect(launch.promptOnStdin || launch.argv.some((word) => word.includes(IN_SANDBOX.promptFile))).toBe(
        true,
      );
    },
  );
});

describe('a program that the sandbox lacks', () => {
  const bin = programs('my-agent', 'claude', 'node');

  it('is refused if it is an agent CLI that the image is built without', async () => {
    const few = { ...KEYS, LEMMING_AGENTS: 'claude' };
    await expect(resolveRunner('gemini', operatorWith(few))).rejects.toThrow('LEMMING_AGENTS=claude,gemini');
    await expect(
      resolveRunner('gemini', operatorWith({ ...few, LEMMING_IMAGE: 'own' })),
    ).resolves.toBeDefined();
  });

  it.each(['my-agent', join(bin, 'my-agent'), `node ${join(bin, 'my-agent')}`])(
    'is refused if only the host has it: %#',
    async (command) => {
      await expect(resolveRunner(command, operatorWith({ PATH: bin }))).rejects.toThrow(
        `${bin}/my-agent is on this machine, but not in the sandbox`,
      );
      await expect(
        resolveRunner(command, operatorWith({ PATH: bin, LEMMING_SANDBOX: 'none' })),
      ).resolves.toBeDefined();
    },
  );

  it('is not one that is mounted, or is in the project', async () => {
    const script = join(bin, 'my-agent');
    await expect(
      resolveRunner(script, operatorWith({ LEMMING_MOUNTS: `${bin}:${bin}` })),
    ).resolves.toBeDefined();
    const words = await argv(`node ${script}`, { project: { folder: bin, sharedDir: bin } });
    expect(words).toEqual(['node', `${IN_SANDBOX.folder}/my-agent`, 'Do it.']);
  });

  it('is refused with no sandbox if it is not installed', async () => {
    await expect(
      resolveRunner('codex', operatorWith({ PATH: bin, LEMMING_SANDBOX: 'none' })),
    ).rejects.toThrow('codex was not found');
  });
});

describe('credentials', () => {
  it.each(CLIS)('gives the key for %s to the gateway, and no key to the sandbox', async (command) => {
    const { launch, gateway, secrets } = await planOf(command, { operator });
    expect(JSON.stringify(launch)).not.toContain('made-up');
    expect(launch.hostLogin).toBe(false);
    expect(secrets).toHaveLength(1);
    expect(gateway.model?.credential?.value).toContain(secrets[0]);
  });

  it('takes a placeholder key for no secret', async () => {
    const plan = await planOf('claude', { operator: operatorWith({ ANTHROPIC_AUTH_TOKEN: 'ollama' }) });
    expect(plan).toMatchObject({
      secrets: [],
      gateway: { model: { credential: { value: 'Bearer ollama' } } },
    });
  });

  it("follows the model's provider for a CLI that serves several", async () => {
    const { gateway } = await planOf('aider', { operator, model: 'openai/gpt-5' });
    expect(gateway.model).toMatchObject({
      upstream: 'https://api.openai.com/v1',
      credential: { value: 'Bearer openai-made-up' },
    });
  });

  it('reads a key from a .env that Windows saved, and an address with a trailing slash', async () => {
    const home = scratch({
      '.env':
        '\uFEFFANTHROPIC_API_KEY=made-up \r\nANTHROPIC_BASE_URL=http://127.0.0.1:1/\r\nCLAUDE_CODE_OAUTH_TOKEN=\r\n',
    });
    const { gateway, launch } = await planOf('claude', { operator: operatorWith({ LEMMING_HOME: home }) });
    expect(gateway.model).toMatchObject({ upstream: 'http://127.0.0.1:1', credential: { value: 'made-up' } });
    expect(launch.env.ANTHROPIC_API_KEY).toBe(JOB_TOKEN);
  });

  it.each([
    [{ ANTHROPIC_API_KEY: 'two words' }, 'ANTHROPIC_API_KEY holds a space'],
    [{ ...KEYS, ANTHROPIC_BASE_URL: 'localhost:4000' }, 'ANTHROPIC_BASE_URL is not an http'],
    [{}, /claude has no credential.*ANTHROPIC_API_KEY.*claude setup-token/],
    [{ LEMMING_HOST_ALIAS: 'host' }, /beside compose.yaml.*to what it prints\.$/],
    [{ HOME: scratch({ '.claude/.credentials.json': '{}' }) }, 'its login does not enter the sandbox'],
    [{ ...KEYS, LEMMING_CREDENTIAL: 'subscription' }, /To sign in, run `claude setup-token`/],
  ])('names the cause of refusal %#', async (env, message) => {
    await expect(resolveRunner('claude', operatorWith(env))).rejects.toThrow(message);
  });

  it('passes only the subscription when there is a key too, unless the key is chosen', async () => {
    const both = { ...KEYS, CLAUDE_CODE_OAUTH_TOKEN: 'oauth-token' };
    const subscribed = await planOf('claude', { operator: operatorWith(both) });
    expect(subscribed.launch.env.CLAUDE_CODE_OAUTH_TOKEN).toBe('oauth-token');
    expect(subscribed.secrets).toEqual(['oauth-token']);
    expect(JSON.stringify(subscribed)).not.toMatch(/made-up|ANTHROPIC_API_KEY/);
    const keyed = await planOf('claude', {
      operator: operatorWith({ ...both, LEMMING_CREDENTIAL: 'api-key' }),
    });
    expect(JSON.stringify(keyed)).not.toContain('oauth-token');
  });

  it('gives runners that share a key one id, which does not hold the key', async () => {
    const [claude, opencode, codex] = await Promise.all(
      ['claude', 'opencode', 'codex'].map((name) => resolveRunner(name, operator)),
    );
    expect(claude?.credential.id).toBe(opencode?.credential.id);
    expect(claude?.credential.id).not.toBe(codex?.credential.id);
    expect(claude?.credential.id).not.toContain('made-up');
  });

  it("leaves the user's own login and configuration alone with no sandbox", async () => {
    const host = operatorWith({ PATH: programs('codex'), LEMMING_SANDBOX: 'none', CODEX_HOME: '/elsewhere' });
    const { launch, gateway } = await planOf('codex', { operator: host });
    expect(launch).toMatchObject({ hostLogin: true, env: { CODEX_HOME: '/elsewhere' } });
    expect(launch.files).toEqual({});
    expect(gateway.model).toBeUndefined();
  });
});

describe("the service's codex login", () => {
  const FILE = '.codex/auth.json';
  const login = (refresh: string, account = 'one') =>
    JSON.stringify({
      tokens: { id_token: 'id', access_token: 'access', refresh_token: refresh, account_id: account },
    });
  const signedIn = (text = login('first')) =>
    operatorWith({ LEMMING_HOME: scratch({ 'codex/auth.json': text }) });

  it('goes to one attempt at a time, each with the copy that the last one refreshed', async () => {
    const service = signedIn();
    const first = await planOf('codex', { operator: service });
    await expect(planOf('codex', { operator: service }, AbortSignal.timeout(100))).rejects.toThrow('aborted');
    const waiting = planOf('codex', { operator: service });
    await first.finish({ [FILE]: login('second') });
    const second = await waiting;
    await second.finish({});
    expect(second.launch.files?.[FILE]).toBe(login('second'));
    expect(second.secrets).toContain('second');
    expect(statSync(join(service.home, 'codex/auth.json')).mode & 0o777).toBe(0o600);
  });

  it.each(['', '{"tokens":', login('theirs', 'other')])('is not replaced by %j', async (returned) => {
    const service = signedIn();
    await (await planOf('codex', { operator: service })).finish({ [FILE]: returned });
    expect(readFileSync(join(service.home, 'codex/auth.json'), 'utf8')).toBe(login('first'));
  });

  it('keeps a sign-in that was made while it was lent', async () => {
    const service = signedIn();
    const plan = await planOf('codex', { operator: service });
    writeFiles(service.home, { 'codex/auth.json': login('anew') });
    await plan.finish({ [FILE]: login('second') });
    expect(readFileSync(join(service.home, 'codex/auth.json'), 'utf8')).toBe(login('anew'));
  });

  it('is refused, with the step that makes it, if it is damaged', async () => {
    await expect(resolveRunner('codex', signedIn('{}'))).rejects.toThrow(/not a ChatGPT login.*codex login/);
  });
});

describe('the default runner', () => {
  const image = { ...NO_LOCAL, LEMMING_AGENTS: 'claude,codex' };

  it('is the first that the image has and that has a credential', async () => {
    expect(await defaultRunner(operatorWith({ ...image, ...KEYS }))).toBe('claude');
    expect(await defaultRunner(operatorWith({ ...image, OPENAI_API_KEY: 'k', GEMINI_API_KEY: 'k' }))).toBe(
      'codex',
    );
    await expect(defaultRunner(operatorWith(image))).rejects.toThrow('No runner is set up');
  });

  it('is, with no sandbox, one that is signed in before one that is only installed', async () => {
    const HOME = scratch({ '.codex/auth.json': '{}' });
    const host = operatorWith({
      ...NO_LOCAL,
      HOME,
      PATH: programs('aider', 'claude', 'codex'),
      LEMMING_SANDBOX: 'none',
    });
    expect(await defaultRunner(host)).toBe('codex');
  });

  it('is explained beside the others', async () => {
    const all = await explainRunners(operatorWith({ ...image, OPENAI_API_KEY: 'k' }));
    expect(all.filter((runner) => runner.usable)).toMatchObject([
      { name: 'codex', credential: { source: 'OPENAI_API_KEY' } },
    ]);
    expect(all).toContainEqual({
      name: 'claude',
      usable: false,
      problem: expect.stringContaining('setup-token'),
    });
  });
});
