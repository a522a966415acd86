import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
/** Set aside for documentation and benchmarks. VPNs and transparent proxies give them out for public names. */
const STAND_INS = ['192.0.2.0/24', '198.51.100.0/24', '203.0.113.0/24', '198.18.0.0/15'].map((range) =>
  ipaddr.IPv4.parseCIDR(range),
);
/** Azure's host agent, which has a public number but is reached only from the machine itself. */
const CLOUD_HOST_AGENT = '168.63.129.16';

/** Ranges that wrap an IPv4 address, such as 6to4 and NAT64, are not public: the wrapped one could be anything. */
export function kindOf(text: string): 'public' | 'stand-in' | 'loopback' | 'private' {
  if (!ipaddr.isValid(text)) return 'private';
  const address = ipaddr.process(text);
  if (address.range() === 'loopback') return 'loopback';
  if (address instanceof ipaddr.IPv4) {
    if (STAND_INS.some((range) => address.match(range))) return 'stand-in';
    return address.range() === 'unicast' && address.toString() !== CLOUD_HOST_AGENT ? 'public' : 'private';
  }
  return address.range() === 'unicast' && address.match(GLOBAL_IPV6) ? 'public' : 'private';
}

export interface Target {
  /** In lower case, with no brackets or closing dot, and with any numeric form of an address made plain. */
  readonly host: string;
  readonly port: number;
}

export function targetOf(url: URL): Target {
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  return { host: url.hostname.replace(/^\[|\]$|\.$/g, ''), port };
}

/** Reads `host` or `host:port`. */
export function parseAuthority(text: string): { host: string; port?: number } | undefined {
  if (/[/@?#\\\s]/.test(text) || !URL.canParse(`http://${text}`)) return undefined;
  const { host, port } = targetOf(new URL(`http://${text}`));
  return /:\d+$/.test(text) ? { host, port } : { host };
}

export function formatTarget({ host, port }: Target): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The name to dial for a host that the operator gave. In a container, their `localhost` is not ours. */
export function throughAlias(host: string, alias: string | undefined): string {
  return alias && isLoopback(host) ? alias : host;
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || kindOf(host) === 'loopback';
}
