import { once } from 'node:events';
import { connect } from 'node:net';
import type { Network } from '@lemming/sandbox/gateway/network.js';

export const PUBLIC_ADDRESS = '93.184.216.34';

/** A network in which every dial is recorded and ends at one loopback port, so that nothing leaves the machine. */
export function mockNetwork(port: number, names: Record<string, string[] | (() => string[])> = {}) {
  const resolved: string[] = [];
  const dialled: string[] = [];
  const network: Network = {
    async resolve(host) {
      resolved.push(host);
      const answer = names[host] ?? [PUBLIC_ADDRESS];
      return typeof answer === 'function' ? answer() : answer;
    },
    async dial(addresses, to) {
      dialled.push(`${addresses.join(',')} ${to}`);
      const socket = connect({ host: '127.0.0.1', port, allowHalfOpen: true });
      await once(socket, 'connect');
      return socket;
    },
  };
  return { network, resolved, dialled };
}
