import * as z from 'zod';
import type { Contract } from './contract.js';
import { attempts } from './contracts/attempts.js';
import { files } from './contracts/files.js';
import { hooks } from './contracts/hooks.js';
import { loop } from './contracts/loop.js';
import { memory } from './contracts/memory.js';
import { notes } from './contracts/notes.js';
import { projects } from './contracts/projects.js';
import { review } from './contracts/review.js';
import { roadmap } from './contracts/roadmap.js';
import { runs } from './contracts/runs.js';
import { server } from './contracts/server.js';
import { status } from './contracts/status.js';
import { tasks } from './contracts/tasks.js';
import { type ErrorCode, STATUS_OF } from './errors.js';
import type { Name } from './routes.js';

/** Every operation's contract. This loads all schemas, so a short command imports only its types. */
export const catalog = {
  ...roadmap,
  ...tasks,
  ...status,
  ...notes,
  ...attempts,
  ...review,
  ...loop,
  ...runs,
  ...hooks,
  ...memory,
  ...files,
  ...projects,
  ...server,
} satisfies Record<Name, Contract>;

export const errorSchema = z.object({
  error: z.object({ code: z.enum(Object.keys(STATUS_OF) as ErrorCode[]), message: z.string() }),
});

type InputSchema<N extends Name> = ReturnType<(typeof catalog)[N]['input']>;

export type Input<N extends Name> = keyof InputSchema<N>['shape'] extends never
  ? object
  : z.input<InputSchema<N>>;
/** What a handler gets: defaults are filled in. */
export type ParsedInput<N extends Name> = z.output<InputSchema<N>>;
export type Output<N extends Name> = z.output<ReturnType<(typeof catalog)[N]['output']>>;
