import type { Operator } from '@lemming/base/operator.js';
import { isSecret } from '@lemming/base/redact.js';
import type { Adapter, Words } from '../adapter.js';
import { hasFlag, isTemplate } from '../command-line.js';
import { chooseLogin, describeLogin, loginRemedy } from '../credentials/login.js';
import { ownUrl } from '../credentials/providers.js';
import { relocate, requireProgram } from '../program.js';
import { createReader } from '../reading/reader.js';
import type { RunnerPlan, RunnerRequest } from '../runner.js';
import type { AgentCli } from './agent-cli.js';
import { commandOf, modelOf, spellingsOf } from './argv.js';

/** What a CLI needs to find a login in a keyring or in a moved configuration folder. */
const SESSION = ['USER', 'DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'];

export function cliAdapter(cli: AgentCli): Adapter {
  const { name, reportsTools } = cli;
  return {
    name,
    async resolve(words, operator, { folder, model }) {
      requireProgram(words, operator, folder, name);
      const login = chooseLogin({ name, rules: cli.login, operator, model: modelOf(cli, words, model) });
      return {
        name,
        reportsTools,
        credential: describeLogin(name, login),
        plan: (request, signal) => plan(cli, words, request, signal),
      };
    },
  };
}

async function plan(
  cli: AgentCli,
  words: Words,
  request: RunnerRequest,
  signal: AbortSignal,
): Promise<RunnerPlan> {
  const { operator } = request;
  const given = [...words, ...request.args];
  const model = modelOf(cli, given, request.model);
  const loginRequest = { name: cli.name, rules: cli.login, operator, model };
  const login = chooseLogin(loginRequest);
  const command = commandOf(cli, relocate(words, request.project.folder, operator), request);
  const { env, files } = cli.environment({ ...request, model }, login) ?? {};
  const ourFlags =
    request.defaults && !isTemplate(words) && !hasFlag(given, spellingsOf(cli, '--output-format'));
  const remedy = login.kind === 'api-key' ? `Check ${login.key.variable}.` : loginRemedy(loginRequest);
  const hostLogin = login.kind === 'host-login';
  const ownHosts = cli.login
    .providers(model)
    .flatMap((provider) => ownUrl(provider, operator) ?? [])
    .map((url) => new URL(url).host);
  // Last, so that nothing can fail while the lease is held.
  const lease = login.kind === 'subscription' ? await login.subscription.lease(signal) : undefined;
  return {
    launch: {
      ...command,
      prompt: request.prompt,
      env: { ...(hostLogin && pick(operator, [...SESSION, ...cli.login.variables])), ...env, ...lease?.env },
      files: { ...files, ...lease?.files },
      keepFiles: lease?.keepFiles,
      loginFile: lease?.loginFile,
      hostLogin,
    },
    gateway:
      login.kind === 'api-key'
        ? { runnerHosts: [], model: login.key.route }
        : { runnerHosts: [...cli.login.hosts, ...ownHosts] },
    secrets: login.kind === 'api-key' ? [login.key.value].filter(isSecret) : (lease?.secrets ?? []),
    reader: createReader(cli.parser(ourFlags), remedy),
    renew: lease?.renew,
    finish: async (returned) => lease?.finish(returned),
  };
}

function pick({ env }: Operator, names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
}
