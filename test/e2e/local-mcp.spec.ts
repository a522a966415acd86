import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { RunnerImage } from '@lemming/sandbox/docker/runner-image.js';
import { createExecutor } from '@lemming/sandbox/executor.js';
import { GOOD_RUNNER, LEMMING, startProgram } from '../support/cli.js';
import { removeLeftovers } from '../support/engine.js';
import { BROKEN, localProject, MEND, MENDED } from '../support/local-project.js';
import { deadUrl, type Step } from '../support/local-server.js';
import { startModelServer } from '../support/model-server.js';
import { describeWith } from '../support/needs.js';
import { operatorWith } from '../support/runner-plan.js';
import { beforeRemoval, scratch } from '../support/scratch.js';
import { until } from '../support/until.js';

const silence: Step = () => undefined;

describe("lemming mcp with the SDK's client", () => {
  async function open(...setup: Parameters<typeof localProject>) {
    const project = await localProject(...setup);
    const client = new Client({ name: 'test', version: '1' });
    const { folder: cwd, env } = project;
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [LEMMING, 'mcp'], cwd, env }),
    );
    beforeRemoval(() => client.close());
    async function use(name: string, args = {}, options = {}) {
      const { content, isError } = await client.callTool({ name, arguments: args }, undefined, options);
      const [{ text }] = content;
      return text.startsWith('{') || text.startsWith('[') ? JSON.parse(text) : { isError, text };
    }
    return { ...project, client, use };
  }

  it('runs a task with progress, and has the abilities of a conversation', async () => {
    const { use, client, model, read } = await open([MEND, 'I fixed add.'], {
      server: { flavour: 'LM Studio', models: ['large', 'small'] },
    });
    expect((await use('models')).models).toMatchObject([{ id: 'large' }, { id: 'small', chosen: true }]);
    expect(await use('set_model', { model: 'huge' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('large, small'),
    });
    await use('set_model', { model: 'large' });
    await use('set_effort', { effort: 'high' });

    const progress: string[] = [];
    const onprogress = ({ message }) => progress.push(message);
    expect(await use('run', { task: 'Fix the addition' }, { onprogress })).toMatchObject({
      ok: true,
      answer: 'I fixed add.',
      files: ['math.js'],
      verdict: 'verified',
    });
    expect(read('math.js')).toBe(MENDED);
    expect(progress.join('\n')).toMatch(/check npm test.*edit_file/s);
    expect(model.requests[0]?.body).toMatchObject({ model: 'large', reasoning_effort: 'high' });

    expect(await use('stats')).toMatchObject({ turns: 1, tokens_out: 40, running: false });
    expect(await use('memory_search', { query: 'addition' })).toMatchObject([{ title: 'Fix the addition' }]);
    expect(await use('compact')).toMatchObject({ compacted: true });
    const { contents } = await client.readResource({ uri: 'lemming://session/context' });
    expect(JSON.parse(contents[0].text).messages).toEqual([
      { role: 'user', content: expect.stringMatching(/^Summary/) },
    ]);
  });

  it('takes one task at a time, and stops it on abort or on a cancellation', async () => {
    const { use, model, read } = await open([MEND, silence]);
    const first = use('run', { task: 'Fix add' });
    await until(() => model.requests.length === 2);
    expect((await use('run', { task: 'Another' })).text).toContain('running already');
    expect(await use('abort')).toEqual({ was_running: true });
    expect(await first).toMatchObject({ ok: false, applied: false, problem: 'Cancelled.' });

    const cancel = new AbortController();
    const second = use('run', { task: 'Fix add' }, { signal: cancel.signal });
    await until(() => model.requests.length === 3);
    cancel.abort();
    await expect(second).rejects.toThrow('aborted');
    await until(async () => !(await use('stats')).running);
    expect(read('math.js')).toBe(BROKEN);
  });

  it('serves the roadmap while the model server is down, and keeps tokens to the operator', async () => {
    const { use, client, read } = await open([], {
      files: { 'README.md': '# Example\n' },
      env: { LEMMING_LOCAL_URL: await deadUrl() },
    });
    expect(await client.ping()).toEqual({});
    expect((await client.listTools()).tools.map(({ name }) => name).join(' ')).not.toContain('token');
    expect(JSON.stringify(await use('run', { task: 'Hello' }))).toContain('No model server answers');

    const { id } = await use('add_task', { description: 'Write a file' });
    expect(await use('run_roadmap', { runner: GOOD_RUNNER })).toMatchObject({
      end: 'finished',
      tasks: [{ id, status: 'completed' }],
    });
    expect(read(`${id}.txt`)).toBe(`${id}\n`);
  });
});

describeWith(['docker'], 'lemming mcp with the real claude CLI as its client', () => {
  const { PATH, DOCKER_HOST, LEMMING_BUILD_NETWORK } = process.env;
  const operator = operatorWith({ DOCKER_HOST, LEMMING_BUILD_NETWORK, LEMMING_AGENTS: 'claude,codex' });

  beforeAll(async () => {
    const executor = await createExecutor(operator);
    await executor.preflight(() => undefined).finally(() => executor.close());
    await removeLeftovers(operator.home);
  }, 1_800_000);

  async function listen(path: string, serve: (client: Socket) => void) {
    const server = createServer(serve);
    await once(server.listen(path), 'listening');
    beforeRemoval(() => server.close());
  }

  it('hands a task to the local model, and adds one to the roadmap', async () => {
    const project = await localProject([MEND, 'I fixed add.']);
    const steps = [
      { tool: 'mcp__lemming__run', input: { task: 'Fix the failing tests' } },
      { tool: 'mcp__lemming__add_task', input: { description: 'Add subtraction' } },
    ];
    const provider = await startModelServer(({ turn }) => steps[turn] ?? { say: 'Handed over.' });
    beforeRemoval(() => provider.close());

    const bridge = scratch({
      'bridge.mjs': readFileSync(join(import.meta.dirname, '../support/mcp-bridge.mjs')),
    });
    await listen(join(bridge, 'model'), (client) =>
      pipeline(client, connect(provider.port, '127.0.0.1'), client, () => {}),
    );
    await listen(join(bridge, 'mcp'), (client) => {
      const mcp = spawn(process.execPath, [LEMMING, 'mcp'], { cwd: project.folder, env: project.env });
      client.on('error', () => mcp.stdin.end()).pipe(mcp.stdin);
      mcp.stdout.pipe(client);
      const ended = once(mcp, 'close');
      beforeRemoval(() => ended);
    });

    const variables = {
      HOME: '/tmp',
      ANTHROPIC_API_KEY: provider.key,
      ANTHROPIC_BASE_URL: 'http://127.0.0.1:8000',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      MCP_TIMEOUT: '100000',
    };
    const mcpServers = { lemming: { command: 'node', args: ['/bridge/bridge.mjs'] } };
    const sandbox = [
      '--network=none',
      '--cap-drop=ALL',
      `--user=${process.getuid()}`,
      `--volume=${bridge}:/bridge:ro`,
    ];
    const env = Object.entries(variables).map(([name, value]) => `--env=${name}=${value}`);
    const bridged = ['--entrypoint=node', new RunnerImage(operator.settings).tag, '/bridge/bridge.mjs'];
    const claude = [
      'claude',
      '-p',
      'Hand this over.',
      '--allowedTools=mcp__lemming',
      `--mcp-config=${JSON.stringify({ mcpServers })}`,
    ];
    const command = ['docker', 'run', '--rm', ...sandbox, ...env, ...bridged, ...claude];
    expect(await startProgram(command, { cwd: bridge, env: { PATH, DOCKER_HOST } }).ended).toMatchObject({
      code: 0,
      stdout: 'Handed over.\n',
    });
    expect(provider.requests.at(-1)?.results[0]).toMatch(/I fixed add.*"verdict":"verified"/);
    expect(project.read('math.js')).toBe(MENDED);
    expect((await project.status()).tasks).toMatchObject([{ description: 'Add subtraction' }]);
  });
});
