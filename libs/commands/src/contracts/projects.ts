import * as z from 'zod';
import { runViewSchema } from '@lemming/engine/state/run-record.js';
import type { Contracts } from '../contract.js';
import { nothing, pageOf, paging } from './fields.js';
import { spend, statusCounts } from './task-fields.js';

const project = () =>
  z.object({
    name: z.string(),
    folder: z.string(),
    state: z.enum(['idle', 'running', 'stopping', 'paused', 'waiting', 'broken']),
    problem: z.string().optional().describe('Why its roadmap cannot be read.'),
    counts: statusCounts(),
    spend: spend(),
    loop: runViewSchema,
  });

export const projects = {
  listProjects: {
    summary: "The server's projects, with the state, progress and spend of each",
    access: 'read',
    input: () => z.strictObject({ q: z.string().optional(), ...paging() }),
    output: () => pageOf(project()),
  },
  createProject: {
    summary: 'Make a project: an empty git repository, or a clone',
    access: 'full',
    input: () =>
      z.strictObject({
        name: z
          .string()
          .regex(/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u, 'must be up to 64 letters, digits, spaces or ._-'),
        git_url: z.string().trim().min(1).max(2000).optional().describe('An http, https or ssh address.'),
      }),
    output: project,
  },
  getProject: { summary: 'One project', access: 'read', input: nothing, output: project },
  startDemo: {
    summary: 'Make a small example project and work through it with a scripted runner',
    access: 'full',
    input: nothing,
    output: () => project().extend({ sandbox: z.enum(['docker', 'none']) }),
  },
} as const satisfies Contracts<'projects'>;
