import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { Redis } from 'ioredis';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A Redis of its own, with a password, that stores nothing. After `kill`, `start` brings it back empty. */
export async function startRedis() {
  const port = await freePort();
  const url = `redis://:made-up-password@127.0.0.1:${port}`;
  let kill = async () => {};

  async function start() {
    const flags = [
      '--bind',
      '127.0.0.1',
      '--port',
      `${port}`,
      '--save',
      '',
      '--requirepass',
      'made-up-password',
    ];
    const child = spawn('redis-server', flags, { stdio: ['ignore', 'pipe', 'inherit'] });
    const exited = once(child, 'exit');
    kill = async () => {
      child.kill('SIGKILL');
      await exited;
    };
    for await (const line of createInterface(child.stdout))
      if (line.includes('Ready to accept')) return void child.stdout.resume();
    throw new Error('Redis did not start.');
  }

  await start();
  return {
    url,
    start,
    kill: () => kill(),
    async use<T>(work: (client: Redis) => Promise<T>) {
      const client = new Redis(url);
      return work(client).finally(() => client.disconnect());
    },
  };
}
