import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { Refusal } from '@lemming/base/refusal.js';
import type { GatewayRules } from '@lemming/queue/job.js';
import { isLoopback, kindOf, parseAuthority, type Target, throughAlias } from './addresses.js';
import { DEFAULT_HOSTS } from './default-hosts.js';
import type { Network } from './network.js';
import { tunnelThrough } from './outer-proxy.js';

/** How far a target is trusted: `named` by the operator with its port, `listed` by name, or merely `public`. */
export type Trust = 'named' | 'listed' | 'public';

export interface Way {
  readonly network: Network;
  readonly hostAlias?: string;
}

/** Goes by the name alone, so that a refused name is never even resolved: a look-up can carry data out. */
export function trustIn(target: Target, rules: GatewayRules): Trust {
  const matching = (patterns: readonly string[]): { host: string; port?: number }[] =>
    patterns.flatMap((text) => parseAuthority(text) ?? []).filter((pattern) => matches(pattern, target));
  const allowed = matching(rules.allowHosts);
  if (allowed.some(({ host, port }) => host === target.host && port === target.port)) return 'named';
  const others = matching([...rules.runnerHosts, ...(rules.network === 'none' ? [] : DEFAULT_HOSTS)]);
  if (allowed.length + others.length > 0) return 'listed';
  if (rules.network === 'open') return 'public';
  throw new Refusal(
    'forbidden',
    rules.network === 'none' ? 'the network setting is none' : 'it is not an allowed host',
  );
}

/** The ports of the host's loopback that the operator named. */
export function hostPortsOf({ allowHosts }: GatewayRules): Target[] {
  return allowHosts.flatMap((text) => {
    const { host = '', port } = parseAuthority(text) ?? {};
    return port && isLoopback(host) ? { host, port } : [];
  });
}

/** Resolves once and dials only what passed, so that a name cannot change its address in between. */
export async function dial(target: Target, trust: Trust, { network, hostAlias }: Way): Promise<Duplex> {
  const { host, port } = target;
  const proxy = port === 80 ? undefined : network.proxyFor?.(target);
  // Behind such a proxy outside names often do not resolve, and it filters by name. So it gets the trusted names.
  if (proxy && trust !== 'public') return tunnelThrough(proxy, target);

  const name = trust === 'named' ? throughAlias(host, hostAlias) : host;
  const addresses = isIP(name) ? [name] : await network.resolve(name);
  const passes = (address: string): boolean =>
    trust === 'named' ||
    kindOf(address) === 'public' ||
    (trust === 'listed' && kindOf(address) === 'stand-in');
  const [first, ...others] = addresses.filter(passes);
  if (!first) throw new Refusal('forbidden', 'its address is not a public one');
  return proxy ? tunnelThrough(proxy, { host: first, port }) : network.dial([first, ...others], port);
}

function matches({ host, port }: { host: string; port?: number }, target: Target): boolean {
  const sameHost = host.startsWith('*.') ? target.host.endsWith(host.slice(1)) : host === target.host;
  return sameHost && (port === undefined ? [80, 443].includes(target.port) : port === target.port);
}
