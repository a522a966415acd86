import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import { formatTarget, isLoopback, type Target } from './addresses.js';

export const CONNECT_LIMIT_MS = 30_000;

/** The gateway's way out. Names are resolved once, and only addresses that were judged are dialled. */
export interface Network {
  resolve(host: string): Promise<string[]>;
  /** Connects to whichever of the addresses answers first. */
  dial(addresses: readonly string[], port: number): Promise<Duplex>;
  /** The proxy through which this machine must send TLS to a target, if any. */
  proxyFor?(target: Target): URL | undefined;
}

export const systemNetwork: Network = {
  async resolve(host) {
    return (await lookup(host, { all: true })).map(({ address }) => address);
  },

  proxyFor(target) {
    const proxy = isLoopback(target.host) ? '' : getProxyForUrl(`https://${formatTarget(target)}`);
    return /^https?:/.test(proxy) ? new URL(proxy) : undefined;
  },

  async dial(addresses, port) {
    const answer = addresses.map((address) => ({ address, family: isIP(address) }));
    const judged: LookupFunction = (_host, _options, done) => process.nextTick(done, null, answer);
    const socket = connect({
      host: 'judged.invalid',
      port,
      lookup: judged,
      autoSelectFamily: true,
      allowHalfOpen: true,
      noDelay: true,
    });
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_LIMIT_MS) });
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  },
};

export function secure(socket: Duplex, { host }: Target): Duplex {
  return connectTls({ socket, host, servername: isIP(host) ? undefined : host });
}
