import type { Launch } from '@lemming/queue/job.js';
import {
  fillTemplate,
  flagValue,
  hasFlag,
  isTemplate,
  promptArgument,
  withoutFlag,
} from '../command-line.js';
import type { RunnerRequest } from '../runner.js';
import type { AgentCli, Flag } from './agent-cli.js';

export function spellingsOf(cli: AgentCli, flag: string): readonly string[] {
  return cli.spellings.find((group) => group.includes(flag)) ?? [flag];
}

/** A model in the runner's own words beats one after `--`, and that beats the setting. */
export function modelOf(cli: AgentCli, given: readonly string[], setting?: string): string | undefined {
  return flagValue(given, spellingsOf(cli, '--model')) ?? setting;
}

export function commandOf(
  cli: AgentCli,
  words: readonly string[],
  request: RunnerRequest,
): Pick<Launch, 'argv' | 'promptOnStdin'> {
  if (isTemplate(words)) return { argv: [...fillTemplate(words, request.prompt), ...request.args] };
  const [program = cli.name, ...rest] = words;
  const own = rest[0] === cli.subcommand ? rest.slice(1) : rest;
  const model = spellingsOf(cli, '--model');
  const given = [...own, ...(hasFlag(own, model) ? withoutFlag(request.args, model) : request.args)];
  const flags: Flag[] = [
    ...(request.defaults ? [request.yolo && ([cli.yolo] as const), ...cli.flags(request)] : []),
    request.model !== undefined && ['--model', request.model],
  ];
  const ours = flags.flatMap((flag) => (flag && !hasFlag(given, spellingsOf(cli, flag[0])) ? flag : []));
  const prompt = request.defaults ? cli.promptArguments?.(request) : promptArgument(request.prompt);
  return {
    argv: [program, cli.subcommand, ...ours, ...given, ...(prompt ?? [])].filter(
      (word) => word !== undefined,
    ),
    promptOnStdin: !prompt,
  };
}
