import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import type { Options } from '../options.js';
import { serverFiles } from '../server-files.js';

const CLOUDFLARED_VERSION = '2026.10.1';

/** A program that keeps a tunnel open for as long as it runs, and prints its public address. */
export interface TunnelProgram {
  readonly command: string;
  readonly args: readonly string[];
  /** Matches the address in a line of its output, and none of the other addresses that it prints. */
  readonly address: RegExp;
  readonly ifMissing: string;
}

/** `local` is this server's own address. */
export async function tunnelProgram(options: Options, local: string): Promise<TunnelProgram> {
  if (options.tunnel === 'tailscale') {
    return {
      command: 'tailscale',
      args: ['funnel', local],
      address: /https:\/\/[\w.-]+\.ts\.net(:\d+)?/,
      ifMissing: 'Install Tailscale and run `tailscale up`, or use --tunnel cloudflare.',
    };
  }
  // Ingress rules in the user's ~/.cloudflared/config.yml would win over --url, and publish something else.
  const { tunnelConfig } = serverFiles(options.home);
  writeFileSync(tunnelConfig, 'no-autoupdate: true\n');
  return {
    command: options.env.CLOUDFLARED_BIN ?? (await pinnedCloudflared(options.home)),
    args: ['tunnel', '--config', tunnelConfig, '--no-autoupdate', '--url', local],
    address: /https:\/\/(?!api\.)[a-z\d-]+\.trycloudflare\.com/,
    ifMissing: 'Point CLOUDFLARED_BIN at cloudflared, or unset it to have one fetched.',
  };
}

async function pinnedCloudflared(home: string): Promise<string> {
  const path = join(serverFiles(home).programs, `cloudflared-${CLOUDFLARED_VERSION}`);
  if (existsSync(path)) return path;
  process.stdout.write(`Fetching cloudflared ${CLOUDFLARED_VERSION} from its GitHub release.\n`);
  try {
    const { install } = await import('cloudflared');
    // Under another name until it is whole, so that a broken download is never run.
    renameSync(await install(`${path}.part`, CLOUDFLARED_VERSION), path);
    return path;
  } catch (cause) {
    const remedy = 'Try again, or point CLOUDFLARED_BIN at a copy of your own.';
    throw new Refusal('unavailable', `Could not fetch cloudflared (${messageOf(cause)}). ${remedy}`, {
      cause,
    });
  }
}
