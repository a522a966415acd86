import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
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
  const cli = join(dirname(process.argv[1] ?? ''), 'lemming.cjs');
  const port = await openPort(uplink);
  await Promise.all([mkdir(at('home')), mkdir(at('bin'))]);
  await Promise.all([
    // Node's own pipes are sockets, on which a script's `> /dev/stderr` fails.
    promisify(execFile)('mkfifo', Object.values(pipes), {
      env: { PATH: `${process.env.PATH}:/usr/bin:/bin` },
    }),
    writeFile(at('bin/lemming'), `#!/bin/sh\nexec ${quote(process.execPath)} ${quote(cli)} "$@"\n`, {
      mode: 0o755,
    }),
  ]);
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
