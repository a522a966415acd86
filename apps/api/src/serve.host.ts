import 'reflect-metadata';
import { once } from 'node:events';
import type { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { createLog, type Log, nestLogger } from '@lemming/base/log.js';
import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';
import { formatSeconds } from '@lemming/base/time.js';
import type { Host } from '@lemming/commands/host.js';
import { Origins } from './auth/origins.js';
import { ownerToken } from './auth/owner-token.js';
import { buildPipeline } from './http/pipeline.js';
import { GatedAdapter } from './live/gated-adapter.js';
import { loginLink, printPublicLink } from './login-link.js';
import { Loops } from './loops/loops.js';
import { Resumer } from './loops/resumer.js';
import { Options, type ServeFlags } from './options.js';
import { ServerPlace } from './server-place.js';
import { ServerModule } from './server.module.js';
import { stopOnSignal } from './signals.js';
import { openTunnel } from './tunnel/open.js';

/** Longer than the 90 s for which cloudflared and Tailscale keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 100_000;

/** Runs the server until a signal or its timeout, and resolves once it has stopped. */
export async function serve(flags: ServeFlags): Promise<void> {
  const options = new Options(flags);
  const log = createLog(options.logLevel);
  // Links are all that goes there, and a reader who has left is no reason to end the runs.
  process.stdout.on('error', (err) => log.debug({ err }, 'stdout'));
  const token = await ownerToken(options);
  const app = await NestFactory.create<NestExpressApplication>(
    ServerModule.register(options, log, token),
    new ExpressAdapter(),
    { logger: nestLogger(log), bodyParser: false, abortOnError: false, forceCloseConnections: true },
  );
  app.useWebSocketAdapter(new GatedAdapter(app));
  buildPipeline(app);

  const stop = new AbortController();
  const stopped = once(stop.signal, 'abort');
  stopOnSignal(() => stop.abort());
  let timeout: NodeJS.Timeout | undefined;

  try {
    const local = await listen(app, options);
    process.stdout.write(`Lemming is serving. Log in: ${loginLink(options.serverUrl ?? local, token)}\n`);
    for (const origin of options.publicOrigins) printPublicLink(origin, token);
    if (options.timeoutMs > 0) {
      timeout = setTimeout(() => stop.abort(), options.timeoutMs);
      process.stdout.write(`It stops by itself in ${formatSeconds(options.timeoutMs / 1000)}.\n`);
    }
    log.info({ url: local }, 'listening');
    void warnOfProblem(app.get(ServerPlace).host, log);
    app.get(Resumer).resumeAll();
    const announce = (origin: string) => printPublicLink(origin, token);
    await Promise.all([
      stopped,
      openTunnel({ options, local, origins: app.get(Origins), announce, log }, stop.signal),
    ]);
  } finally {
    stop.abort();
    clearTimeout(timeout);
    log.info('stopping');
    // Loops first: their workers hand in the last of their work through this server.
    await app.get(Loops).shutDown();
    await app.close();
  }
}

/** Workers come after the server does, so their absence is no news yet. */
async function warnOfProblem(host: Host, log: Log): Promise<void> {
  const problem = host.delivery === 'in-process' && (await host.problem().catch(messageOf));
  if (problem) log.warn(problem);
}

/** Returns the address at which this machine reaches the server. */
async function listen(app: NestExpressApplication, { host, port }: Options): Promise<string> {
  await app.init();
  const server = app.getHttpServer() as Server;
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  try {
    await app.listen(port, host);
  } catch (cause) {
    if (!hasCode(cause)) throw cause;
    const why =
      cause.code === 'EADDRINUSE'
        ? 'it is in use. Stop what uses it, or choose another with --port'
        : `${cause.code}. Choose another --host or --port`;
    throw new Refusal('unavailable', `Cannot listen on port ${port} of ${host}: ${why}.`, { cause });
  }
  const name = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
