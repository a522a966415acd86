import { parseArgs } from 'node:util';
import pLimit, { type LimitFunction } from 'p-limit';
import { readText, writeDurably } from '@lemming/base/files.js';
import { isSecret } from '@lemming/base/redact.js';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import { readRulesFile } from '@lemming/base/rules-file.js';
import { IN_SANDBOX } from '@lemming/queue/job.js';
import type { Adapter } from './adapter.js';
import { eventLines } from './custom.js';
import { type Brief, effortSchema, type ModelSpec } from './local/brief.js';
import { effortFor } from './local/intent.js';
import { type LemaConfig, readLemaConfig } from './local/lema-config.js';
import { chooseModel, readyModel, wantedModel } from './local/model.js';
import type { Server } from './local/probe.js';
import { findServer, reachable } from './local/server.js';
import { readSkills } from './local/skills.js';
import { createReader } from './reading/reader.js';
import type { RunnerPlan, RunnerRequest } from './runner.js';

const BRIEF = 'brief.json';
const CONVERSATION = 'conversation.json';

/** The built-in agent, with a model on an OpenAI-compatible server. */
export const localAdapter: Adapter = {
  name: 'local',
  async resolve([, ...words], operator, context) {
    const config = readLemaConfig(context.folder);
    const server = await findServer(operator, config);
    chooseModel(server, readFlags(words).model ?? context.model ?? wantedModel(operator, config));
    return {
      name: 'local',
      credential: { kind: server.key ? 'api-key' : 'none', id: `local-${new URL(server.url).host}` },
      reportsTools: true,
      builtIn: true,
      plan: (request, signal) =>
        plan(server, { ...request, ...readFlags([...words, ...request.args]) }, signal),
    };
  },
};

function readFlags(args: readonly string[]): Pick<RunnerRequest, 'model' | 'effort'> {
  try {
    const options = { model: { type: 'string' }, effort: { type: 'string' } } as const;
    const { model, effort } = parseArgs({ args: [...args], options }).values;
    const level = effortSchema.safeParse(effort?.toLowerCase());
    if (effort && !level.success) throw new Error(`There is no effort "${effort}"`);
    return { ...(model && { model }), ...(level.success && { effort: level.data }) };
  } catch (cause) {
    const usage = `The local runner takes --model NAME and --effort ${effortSchema.options.join('|')}.`;
    throw new Refusal('invalid', `${messageOf(cause).split('. ')[0]}. ${usage}`, { cause });
  }
}

async function plan(server: Server, request: RunnerRequest, signal: AbortSignal): Promise<RunnerPlan> {
  const { operator, conversationFile } = request;
  const config = readLemaConfig(request.project.folder);
  const chosen = chooseModel(server, request.model ?? wantedModel(operator, config));
  const { spec, url, slots } = await readyModel(server, chosen, { operator, config }, signal);
  const brief = briefFor(request, config, spec);
  const conversation = conversationFile && readText(conversationFile);
  const reader = createReader(eventLines);
  const operatorDecides = operator.settings.runner_limits.some((limit) => limit.startsWith('local='));
  const leave = await takeSlot(url, (!operatorDecides && slots) || Infinity, signal);
  return {
    launch: {
      argv: ['lemming', 'agent', `${IN_SANDBOX.home}/${BRIEF}`],
      env: {},
      prompt: request.prompt,
      files: { [BRIEF]: JSON.stringify(brief), ...(conversation && { [CONVERSATION]: conversation }) },
      keepFiles: conversationFile ? [CONVERSATION] : [],
      hostLogin: true,
    },
    gateway: {
      runnerHosts: [],
      model: {
        upstream: url,
        paths: [spec.api === 'ollama' ? '/api/chat' : '/chat/completions'],
        credential: server.key ? { header: 'authorization', value: `Bearer ${server.key}` } : undefined,
      },
      web: brief.web && { searchUrl: brief.web.searxng },
    },
    secrets: [server.key ?? ''].filter(isSecret),
    // The agent works around many of its server's errors, so only it can say when to give up.
    reader: { ...reader, modelResponse: () => [] },
    async finish(files) {
      leave();
      const kept = files[CONVERSATION];
      if (conversationFile && kept) writeDurably(conversationFile, kept, 0o600);
    },
  };
}

function briefFor(request: RunnerRequest, config: LemaConfig, model: ModelSpec): Brief {
  const { operator, project, task } = request;
  const { web, network, searxng_url } = operator.settings;
  const effort = request.effort ?? config.effort ?? 'medium';
  const rules = config.rules.enabled === false ? undefined : readRulesFile(project.folder);
  const searxng = searxng_url && reachable(searxng_url, operator).href;
  return {
    model,
    effort: effort === 'auto' ? effortFor(task ?? request.prompt) : effort,
    // lema stops at twice the steps that its file names.
    maxSteps: config.maxSteps && config.maxSteps * 2,
    maxTokens: config.maxTokens,
    task,
    check: bothChecks(request.check, config.check),
    rules: rules && {
      ...rules,
      every: config.rules.reinject === false ? 0 : (config.rules.reinjectEvery ?? 6),
    },
    skills: readSkills(project.folder, operator).map(({ name, description, body }) => ({
      name,
      description,
      body,
    })),
    web: web === 'on' && network !== 'none' && config.tools.web !== false ? { searxng } : undefined,
    resultSchema: request.resultSchema && { ...request.resultSchema },
    conversation: request.conversationFile && CONVERSATION,
  };
}

/** The program judges by the project's check alone, so one in lema.config.json cannot replace it. */
function bothChecks(own: string | undefined, lemas: string | undefined): string | undefined {
  return own && lemas && own !== lemas ? `(${own}) && (${lemas})` : (own ?? lemas);
}

const queues = new Map<string, LimitFunction>();

/** More agents than a server has slots would push each other's prompts out of its cache. Returns the way to leave. */
function takeSlot(url: string, slots: number, signal: AbortSignal): Promise<() => void> {
  const queue = queues.get(url) ?? pLimit(slots);
  queues.set(url, queue);
  queue.concurrency = slots;
  return new Promise((admit, refuse) => {
    const giveUp = (): void => refuse(signal.reason);
    signal.addEventListener('abort', giveUp, { once: true });
    void queue(() => {
      signal.removeEventListener('abort', giveUp);
      return signal.aborted ? giveUp() : new Promise<void>((leave) => admit(leave));
    });
  });
}
