import { once } from 'node:events';
import type { Log } from '@lemming/base/log.js';
import type { Origins } from '../auth/origins.js';
import type { Options } from '../options.js';
import { tunnelProgram } from './providers.js';
import { followSidecar } from './sidecar.js';
import { keepTunnel } from './tunnel.js';

export interface TunnelSetting {
  readonly options: Options;
  /** This server's own address. */
  readonly local: string;
  readonly origins: Origins;
  readonly announce: (origin: string) => void;
  readonly log: Log;
}

/** Opens the tunnel that the options ask for, if any, and lets its name in. Resolves once it is closed. */
export async function openTunnel(
  { options, local, origins, announce, log }: TunnelSetting,
  signal: AbortSignal,
) {
  const onAddress = (origin?: string) => {
    origins.tunnel = origin;
    if (origin) announce(origin);
  };
  if (options.tunnel) {
    // The download of a program cannot be aborted, and must not hold up a shutdown.
    const program = await Promise.race([
      tunnelProgram(options, local),
      once(signal, 'abort').then(() => undefined),
    ]);
    if (program) await keepTunnel(program, onAddress, log, signal);
  } else if (options.tunnelMetrics) {
    origins.refresh = followSidecar(options.tunnelMetrics, onAddress, signal);
  }
}
