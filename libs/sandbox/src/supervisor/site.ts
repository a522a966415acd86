import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import type { OutputStream } from '@lemming/queue/job.js';
import { quote } from 'shlex';
import { MAX_TUNNELS } from '../channel/protocol.js';
import type { Uplink } from './uplink.js';

/** What a job finds around it, outside the checkout. It is made while the sandbox waits for its job. */
export interface Site {
  readonly home: string;
  readonly bin: string;
  readonly promptFile: string;
  readonly port: number;
  readonly pipes: Readonly<Record<OutputStream, string>>;
}

export async function prepareSite(scratch: string, uplink: Uplink): Promise<Site> {
  const at = (name: string): string => join(scratch, name);
  const pipes = { stdout: at('stdout'), stderr: at('stderr'), setup: at('setup') };
  const cli = [
    process.execPath,
    ...process.execArgv,
    '--',
    join(dirname(process.argv[1] ?? ''), 'lemming.cjs'),
  ];
  const port = await openPort(uplink);
  // All in one step: a write that was still under way at an exit would keep the folder from being removed.
  for (const folder of ['home', 'bin']) mkdirSync(at(folder));
  writeFileSync(at('bin/lemming'), `#!/bin/sh\nexec ${cli.map(quote).join(' ')} "$@"\n`, { mode: 0o755 });
  // Node's own pipes are sockets, on which a script's `> /dev/stderr` fails.
  execFileSync('mkfifo', Object.values(pipes), { env: { PATH: `${process.env.PATH}:/usr/bin:/bin` } });
  return { home: at('home'), bin: at('bin'), promptFile: at('prompt.md'), port, pipes };
}

/** Listens on loopback for the gateway, at any free port, or for a port of the host, at its own number. */
export async function openPort(uplink: Uplink, hostPort?: number): Promise<number> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
    uplink.tunnel(socket, hostPort),
  );
  server.maxConnections = MAX_TUNNELS;
  await once(server.listen(hostPort ?? 0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
