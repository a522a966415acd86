import { IN_SANDBOX, type Launch } from '@lemming/queue/job.js';
import type { Login, LoginRules } from '../credentials/login.js';
import type { Parser } from '../reading/reader.js';
import type { RunnerRequest } from '../runner.js';

/** The base URL that a CLI is given in place of its provider's. */
export const MODEL_URL = `${IN_SANDBOX.gateway}/model`;

/** A flag with its value, if it has one. Anything falsy is left out. */
export type Flag = readonly [name: string, value?: string] | false | undefined;

/** All that differs between agent CLIs. */
export interface AgentCli {
  readonly name: string;
  readonly reportsTools: boolean;
  readonly login: LoginRules;
  /** Kept under `--no-defaults`, since the CLI does not run unattended without it. */
  readonly subcommand?: string;
  /** Each group is the spellings of one flag. A user's flag replaces ours, in any spelling. */
  readonly spellings: readonly (readonly string[])[];
  /** The flag that `--no-yolo` drops. */
  readonly yolo: string;
  flags(request: RunnerRequest): Flag[];
  /** The last arguments. Without them, the prompt goes to stdin. */
  promptArguments?(request: RunnerRequest): string[];
  /** With a key as its login, the CLI is to call `MODEL_URL` with the job's token. */
  environment(request: RunnerRequest, login: Login): Partial<Pick<Launch, 'env' | 'files'>> | undefined;
  /** `ourFlags` is false if the user chose the flags, and so the output may be prose. */
  parser(ourFlags: boolean): Parser;
}
