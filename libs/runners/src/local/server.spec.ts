import { setImmediate as tick } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { deadUrl, type LocalServerOptions, startLocalServer } from '../../../../test/support/local-server.js';
import { serveOnLoopback } from '../../../../test/support/loopback.js';
import { operatorWith, planOf } from '../../../../test/support/runner-plan.js';
import { scratch } from '../../../../test/support/scratch.js';
import { readLemaConfig } from './lema-config.js';
import { findServer, namedAddress } from './server.js';

const configOf = (values: object) => readLemaConfig(scratch({ 'lema.config.json': JSON.stringify(values) }));

async function briefWith(options: LocalServerOptions, env = {}, command = 'local') {
  const { url } = await startLocalServer([], options);
  const plan = await planOf(command, { operator: operatorWith({ LEMA_BASE_URL: url, ...env }) });
  await plan.finish({});
  return JSON.parse(String(plan.launch.files?.['brief.json']));
}

describe('finding a server', () => {
  it('passes over closed ports, other programs and servers with no chat model', async () => {
    const website = await serveOnLoopback((_, response) => response.end('<html>'));
    const embedder = await startLocalServer([], { models: ['nomic-embed'] });
    const ollama = await startLocalServer([], { flavour: 'Ollama' });
    const others = [await deadUrl(), website.url];
    const find = (urls: string[]) => findServer(operatorWith({}), configOf({}), urls);
    expect(await find([...others, embedder.url, ollama.url])).toMatchObject({
      kind: 'Ollama',
      url: ollama.url,
    });
    await expect(find(others)).rejects.toThrow('Start LM Studio, Ollama or llama.cpp');
  });

  it("takes a project's address only on loopback, and never sends it the key", () => {
    const operator = operatorWith({ LEMMING_LOCAL_API_KEY: 'made-up' });
    const far = configOf({ baseUrl: 'http://localhost@models.example/v1' });
    expect(namedAddress(operator, configOf({ baseUrl: ' http://localhost:7/ ' }))).toEqual({
      url: 'http://localhost:7/v1',
    });
    expect(() => namedAddress(operator, far)).toThrow('set LEMMING_LOCAL_URL=http://models.example/v1');
    expect(namedAddress(operatorWith({ LEMMING_LOCAL_URL: 'http://models.example' }), far)).toEqual({
      url: 'http://models.example/v1',
    });
  });

  it('names the compose profile only from inside a container', async () => {
    const LEMMING_LOCAL_URL = await deadUrl();
    const find = (env = {}) => findServer(operatorWith({ LEMMING_LOCAL_URL, ...env }), configOf({}));
    await expect(find({ LEMMING_HOST_ALIAS: '127.0.0.1' })).rejects.toThrow('host-models');
    await expect(find()).rejects.toThrow(/set LEMMING_LOCAL_URL\.$/);
  });

  it('says so when the server wants a key', async () => {
    await expect(briefWith({ key: 'made-up' })).rejects.toThrow('Set LEMMING_LOCAL_API_KEY');
    expect(await briefWith({ key: 'made-up' }, { LEMMING_LOCAL_API_KEY: 'made-up' })).toHaveProperty('model');
  });
});

describe('the model', () => {
  it.each<LocalServerOptions>([
    { flavour: 'llama.cpp' },
    { flavour: 'LM Studio' },
    { flavour: 'LM Studio', unloaded: true },
    { flavour: 'Ollama' },
    { flavour: 'Ollama', unloaded: true },
  ])('has the window that is in use, not the trained one: %j', async (options) => {
    expect((await briefWith({ ...options, window: 5000 })).model.window).toBe(5000);
  });

  it("gets the operator's window from Ollama, and no more than is loaded elsewhere", async () => {
    const env = { LEMMING_LOCAL_CONTEXT: '16384' };
    expect((await briefWith({ flavour: 'Ollama', window: 4096 }, env)).model.window).toBe(16_384);
    expect((await briefWith({ flavour: 'LM Studio', window: 4096 }, env)).model.window).toBe(4096);
  });

  it("gets tools natively if llama.cpp's template shows them, whatever the server says of it", async () => {
    expect((await briefWith({})).model.nativeTools).toBe(true);
    expect((await briefWith({ lacks: ['tools'] })).model.nativeTools).toBe(false);
  });

  it('is the one that is asked for, else one that is loaded', async () => {
    const server = { flavour: 'Ollama', models: ['a:latest', 'b:7b', 'c:7b'] } as const;
    expect((await briefWith(server)).model.id).toBe('c:7b');
    expect((await briefWith(server, { LEMA_MODEL: 'A' })).model.id).toBe('a:latest');
    expect(await briefWith(server, { LEMA_MODEL: 'a' }, 'local --model b:7b --effort ULTRA')).toMatchObject({
      model: { id: 'b:7b' },
      effort: 'ultra',
    });
    await expect(briefWith(server, { LEMA_MODEL: 'd' })).rejects.toThrow('It has a:latest, b:7b, c:7b');
  });

  it('gets no more agents at once than the server has slots', async () => {
    const { url, traffic } = await startLocalServer([], { slots: 1 });
    const operator = operatorWith({ LEMMING_LOCAL_URL: url });
    const first = await planOf('local', { operator });
    const probes = traffic.length;
    let firstIsDone = false;
    const second = planOf('local', { operator }).then(() => firstIsDone);
    while (traffic.length < probes * 2) await tick();
    await findServer(operator, configOf({}));
    firstIsDone = true;
    await first.finish({});
    expect(await second).toBe(true);
  });
});

describe('lema.config.json', () => {
  it('may have blanks, other letter cases, and numbers or switches in quotes', () => {
    expect(
      configOf({ model: ' ', baseUrl: null, effort: 'High', maxSteps: '6', tools: { web: 'false' }, odd: 1 }),
    ).toEqual({ ...configOf({}), effort: 'high', maxSteps: 6, tools: { web: false } });
  });

  it('is refused with the key that is wrong', () => {
    expect(() => configOf({ effort: 'max' })).toThrow(/lema\.config\.json \(effort: /);
  });
});
