import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { secretsIn } from '@lemming/base/redact.js';
import { Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type {
  GatewayRules,
  Job,
  JobLink,
  JobResult,
  Notice,
  OutputStream,
  Source,
} from '@lemming/queue/job.js';
import type { Run } from '../loop/run.js';
import { noteRefusedHost } from '../state/refused-hosts.js';
import { Halt } from './halt.js';
import type { Stage } from './stage.js';
import type { Overdue, Watchdog } from './watchdog.js';

const WATCH_MS = 200;
/** For each job, so that an agent cannot fill the disk through notices. */
const NETWORK_NOTICES = 200;

/** Not the wall clock, so that neither a clock change nor a laptop's sleep ends a job. */
export const elapsed = (): number => performance.now() / 1000;

export const newJobIds = (): Pick<Job, 'id' | 'token'> => ({
  id: randomBytes(8).toString('hex'),
  token: `lemming-${randomBytes(24).toString('hex')}`,
});

export interface JobPlan extends Pick<Job, 'id' | 'token' | 'pool' | 'setup' | 'launch' | 'last'> {
  /** Absent for `--in-place`. */
  readonly commit?: string;
  readonly resumes?: readonly string[];
  readonly gateway?: Pick<GatewayRules, 'runnerHosts' | 'model' | 'web'>;
  readonly secrets?: readonly string[];
  readonly watchdog: Watchdog;
  /** Ends the job early, as no fault of its stage. */
  readonly stop?: AbortSignal;
  /** Without it, what the job changes is discarded. */
  readonly onSave?: (commit: string) => void;
  readonly onOutput: (stream: OutputStream, chunk: Buffer) => void;
  readonly onNotice?: (notice: Notice) => void;
  readonly api?: JobLink['api'];
}

/** Runs one job for a stage, and shuts its link when it ends: a worker that wakes late can change nothing. */
export async function runJob(stage: Stage, plan: JobPlan): Promise<{ result: JobResult; overdue?: Overdue }> {
  const { run, journal } = stage;
  const { executor, operator, env = {} } = run.services;
  const job: Job = {
    id: plan.id,
    token: plan.token,
    project: run.project.key,
    pool: plan.pool,
    source: sourceOf(run, plan),
    setup: plan.setup,
    last: plan.last,
    launch: { ...plan.launch, env: { ...env, ...plan.launch.env } },
    gateway: {
      network: operator.settings.network,
      allowHosts: operator.settings.allow_hosts,
      runnerHosts: [],
      ...plan.gateway,
    },
    secrets: [...secretsIn(env), ...(plan.secrets ?? [])],
    saves: plan.onSave !== undefined && run.workspace !== undefined,
  };
  for (const secret of job.secrets) run.secrets.add(secret);

  let open = true;
  const admit = (): void => {
    if (!open) throw new Refusal('forbidden', 'This attempt has ended.');
  };
  const tell = noticeWriter(stage);
  const link: JobLink = {
    async bundle(have) {
      admit();
      return plan.commit === undefined ? undefined : run.workspace?.bundle(plan.commit, have);
    },
    async save(work) {
      admit();
      await run.workspace?.receive(work.job, work.commit, work.bundle);
      admit();
      if (work.job !== job.id)
        return journal.notice(`Kept the unsaved work of an earlier job as ${work.commit}.`);
      plan.watchdog.heard(elapsed());
      plan.onSave?.(work.commit);
    },
    async output(stream, chunk) {
      admit();
      plan.watchdog.heard(elapsed());
      journal.output(chunk);
      plan.onOutput(stream, chunk);
    },
    async api(request) {
      admit();
      plan.watchdog.heard(elapsed());
      return (
        plan.api?.(request) ?? {
          status: 403,
          body: { error: { code: 'forbidden', message: 'A check cannot use the API.' } },
        }
      );
    },
    notice(notice) {
      if (!open) return;
      if (notice.kind === 'renewed') for (const secret of notice.secrets) run.secrets.add(secret);
      if (notice.kind === 'started') plan.watchdog.start(elapsed());
      if (notice.kind === 'model' && notice.status === 200) plan.watchdog.heard(elapsed());
      tell(notice);
      plan.onNotice?.(notice);
    },
  };

  let overdue: Overdue | undefined;
  const ender = new AbortController();
  const end = (): void => ender.abort();
  const timer = setInterval(() => {
    overdue ??= plan.watchdog.overdue(elapsed());
    if (overdue) end();
  }, WATCH_MS);
  stage.signal.addEventListener('abort', end);
  plan.stop?.addEventListener('abort', end);
  try {
    const result = stage.signal.aborted
      ? ({ kind: 'stopped' } as const)
      : await executor.run(job, link, ender.signal);
    return { result, overdue };
  } finally {
    open = false;
    clearInterval(timer);
    stage.signal.removeEventListener('abort', end);
    journal.endStep();
  }
}

/** Throws what makes a job's result meaningless. */
export function throwIfHalted(stage: Stage, result: JobResult): void {
  stage.signal.throwIfAborted();
  if (result.kind === 'lost') throw new Halt('crashed', result.message);
  if (result.kind === 'cannot-start') throw new Halt('setup-problem', result.message);
}

function sourceOf({ project, workspace }: Run, { commit, resumes, pool, onSave }: JobPlan): Source {
  if (workspace && commit) return { kind: 'checkout', commit, subfolder: workspace.subfolder, resumes };
  const { folder, tasksFile } = project;
  const guarded = [tasksFile, ...['.lemming', '.git/config', '.git/hooks'].map((path) => join(folder, path))];
  return { kind: 'in-place', folder, readOnly: pool === 'agent' && !onSave ? [folder] : guarded };
}

function noticeWriter({ run, journal, taskId }: Stage): (notice: Notice) => void {
  const told = new Set<string>();
  const once = (text: string): boolean => {
    if (told.has(text) || told.size >= NETWORK_NOTICES) return false;
    told.add(text);
    journal.notice(text);
    return true;
  };
  return (notice) => {
    if (notice.kind === 'progress') journal.notice(notice.text);
    if (notice.kind === 'web') once(`Web request to ${notice.url}: status ${notice.status}.`);
    if (notice.kind !== 'egress-refused') return;
    const { host, port, reason } = notice;
    // The agent chose this name, and a person may paste the remedy into a shell.
    const remedy = `lemming allow ${/^[\w.:[\]-]+$/.test(host) ? host : 'HOST'}:${port}`;
    if (once(`Refused a connection to ${host}:${port}: ${reason} To allow it: ${remedy}`)) {
      const { folder } = run.project;
      noteRefusedHost(run.services.operator.home, {
        host,
        port,
        reason,
        remedy,
        folder,
        task: taskId,
        at: now(),
      });
    }
  };
}
