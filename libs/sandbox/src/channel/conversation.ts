import type { IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';
import { redact, secretsInJson } from '@lemming/base/redact.js';
import { isRefusal, messageOf } from '@lemming/base/refusal.js';
import type { Job, JobLink, JobResult } from '@lemming/queue/job.js';
import type { Lease } from '../checkouts/checkouts.js';
import type { Gateway } from '../gateway/gateway.js';
import { deferred, ignore, within } from '../settle.js';
import { type Channel, reply } from './channel.js';
import { connectionOf } from './connection.js';
import { type Order, type Report, ROUTES } from './protocol.js';
import { outputStreamSchema, parseCommit, parseLine, readReport } from './reports.js';
import { sendBundle, takeOutput, takeWork } from './transfers.js';

const KILL_LIMIT_MS = 1800;
const LAST_SAVE_LIMIT_MS = 5 * 60_000;
const MAX_CALLS = 16;
const MAX_RENEWED_SECRETS = 64;

export interface Outcome {
  readonly result: JobResult;
  /** Whether the supervisor saw the job to its end. If not, its processes may still run. */
  readonly orderly: boolean;
}

export interface Parties {
  /** Its secrets, which the gateway shares, grow when a login is renewed. */
  readonly job: Job & { readonly secrets: string[] };
  readonly link: JobLink;
  readonly order: Order;
  readonly lease: Lease;
  readonly gateway: Gateway;
  readonly worker: string;
}

type Ended = Extract<Report, { kind: 'ended' }>;

/** One job's exchange with its supervisor. What the checkout holds is recorded before the supervisor may go on. */
export class Conversation {
  private readonly ended = deferred<Ended>();
  private readonly stopping = deferred<undefined>();
  private readonly killed = deferred<true>();
  private readonly calls = new Set<Promise<void>>();
  private phase: 'preparing' | 'filled' | 'started' = 'preparing';
  private renewedSecrets = 0;
  private saving: Promise<unknown> = Promise.resolve();
  /** What the link last threw, since the supervisor's word for it cannot be trusted. */
  private linkError: unknown;

  constructor(
    private readonly channel: Channel,
    private readonly parties: Parties,
  ) {}

  async run(signal?: AbortSignal): Promise<Outcome> {
    const stop = (): void => void this.stop();
    this.channel.serve((stream, headers) => this.accept(stream, headers));
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
    const ended = await Promise.race([this.ended.promise, this.channel.closed]);
    signal?.removeEventListener('abort', stop);
    this.channel.close();
    this.killed.resolve(true);
    await this.parties.gateway.close();
    await Promise.all(this.calls);
    if (ended) return { result: this.resultOf(ended), orderly: true };
    const reason = this.quote(this.channel.sandbox.lastWords());
    const message = `The sandbox died before its job ended${reason ? `: ${reason}` : '.'}`;
    return { result: signal?.aborted ? { kind: 'stopped' } : { kind: 'lost', message }, orderly: false };
  }

  /** A supervisor that is frozen, or that an agent has replaced, is cut off. */
  private async stop(): Promise<void> {
    this.stopping.resolve(undefined);
    if (this.phase !== 'preparing' && (await within(KILL_LIMIT_MS, this.killed.promise))) {
      await this.parties.gateway.close();
      await within(LAST_SAVE_LIMIT_MS, this.channel.closed);
    }
    this.channel.close();
  }

  private accept(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): void {
    const path = headers[':path'];
    if (path === ROUTES.order) return reply(stream, 200, JSON.stringify(this.parties.order));
    if (path === ROUTES.tunnel) return this.tunnel(stream, headers.port);
    if (path === ROUTES.stop) {
      return void Promise.race([this.stopping.promise, this.channel.closed]).then(() => reply(stream, 200));
    }
    if (this.calls.size >= MAX_CALLS) return reply(stream, 429);
    const call = this.serve(stream, headers)
      .then(
        () => reply(stream, 200),
        (error: unknown) => reply(stream, 500, redact(messageOf(error), this.parties.job.secrets)),
      )
      .finally(() => this.calls.delete(call));
    this.calls.add(call);
  }

  private tunnel(stream: ServerHttp2Stream, port: unknown): void {
    if (stream.closed) return;
    stream.respond({ ':status': 200 });
    this.parties.gateway.accept(connectionOf(stream), port === undefined ? undefined : Number(port));
  }

  private async serve(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
    const { job, link } = this.parties;
    switch (headers[':path'] ?? '') {
      case ROUTES.report:
        return this.hear(await readReport(stream));
      case ROUTES.output:
        return takeOutput(stream, outputStreamSchema.parse(headers.stream), link, job.secrets);
      case ROUTES.bundle:
        if (this.phase === 'preparing') return sendBundle(stream, link);
        break;
      case ROUTES.save: {
        const saved = this.saving.then(() => this.save(stream, parseCommit(headers.commit)));
        this.saving = saved.catch(ignore);
        return saved;
      }
    }
    throw new Error('Unexpected request.');
  }

  private async save(stream: ServerHttp2Stream, commit: string): Promise<void> {
    const { link, lease } = this.parties;
    const job = lease.unsaved;
    if (job === undefined || stream.destroyed) throw new Error('There is no work to save.');
    this.linkError = undefined;
    try {
      await takeWork(stream, link, { job, commit });
    } catch (error) {
      this.linkError = error;
      // An earlier job's work that can never be stored must not hold its checkout for ever.
      if (this.phase !== 'preparing') throw error;
      if (!isRefusal(error, 'too-large') && !isRefusal(error, 'invalid')) throw error;
      link.notice({ kind: 'progress', text: `Dropped the unsaved work of job ${job}: ${messageOf(error)}` });
    }
  }

  private async hear(report: Report): Promise<void> {
    const { job, link, lease, order, gateway, worker } = this.parties;
    if (report.kind === 'ended') return this.ended.resolve(report);
    if (report.kind === 'killed') return this.killed.resolve(true);
    if (report.kind === 'renewed') return this.takeLogin(report.login);
    // Once the program runs, it could be the one that speaks.
    if (this.phase === 'started') throw new Error('The job has already started.');
    switch (report.kind) {
      case 'resetting':
        return lease.update({ unsaved: undefined });
      case 'emptying':
        return lease.update({ unsaved: undefined, setupKey: undefined });
      case 'filled':
        this.phase = 'filled';
        this.linkError = undefined;
        return lease.update({ unsaved: order.checkout?.saves ? job.id : undefined });
      case 'setting-up':
        lease.update({ setupKey: undefined });
        return link.output('setup', Buffer.from(redact(`$ ${job.setup?.command}\n`, job.secrets)));
      case 'set-up':
        return lease.update({ setupKey: job.setup?.key });
      case 'started':
        this.phase = 'started';
        gateway.port = report.port;
        return link.notice({ kind: 'started', worker });
    }
  }

  private takeLogin(login: string): void {
    const { job, link } = this.parties;
    const secrets = secretsInJson(login).filter((secret) => !job.secrets.includes(secret));
    this.renewedSecrets += secrets.length;
    if (!job.launch.loginFile || secrets.length === 0 || this.renewedSecrets > MAX_RENEWED_SECRETS) return;
    job.secrets.push(...secrets);
    link.notice({ kind: 'renewed', login, secrets });
  }

  private resultOf({ ending, unsaved, ...ended }: Ended): JobResult {
    const { job, lease } = this.parties;
    const kept = Object.entries(ended.files).filter(([path]) => job.launch.keepFiles?.includes(path));
    const files = kept.length > 0 ? { files: Object.fromEntries(kept) } : {};
    if (unsaved !== undefined) {
      // A link that is out of reach has refused nothing, and a later job can resume the work.
      const kind = this.linkError === undefined || isRefusal(this.linkError) ? 'unsaved' : 'lost';
      return { kind, message: this.quote(messageOf(this.linkError ?? unsaved)), ...files };
    }
    if (this.phase !== 'preparing') lease.update({ unsaved: undefined });
    return { ...ending, ...('message' in ending && { message: this.quote(ending.message) }), ...files };
  }

  private quote(text: string): string {
    return parseLine(redact(text, this.parties.job.secrets)).slice(0, 500);
  }
}
