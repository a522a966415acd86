import * as z from 'zod';
import type { Contracts } from '../contract.js';
import { listOf, nothing, pageOf, paging, someText } from './fields.js';

const entry = () =>
  z.object({
    id: z.string(),
    kind: z.string().describe('A `solution` of a verified task, or a `note`.'),
    title: z.string(),
    text: z.string().describe('Markdown.'),
    helped: z.int().describe('Verified tasks that were given it.'),
  });

export const memory = {
  listMemory: {
    summary: 'What solved earlier tasks, and what people asked to remember',
    access: 'read',
    input: () => z.strictObject({ q: z.string().optional(), ...paging() }),
    output: () => pageOf(entry()),
  },
  addMemory: {
    summary: 'Remember something for later tasks',
    access: 'full',
    input: () => z.strictObject({ text: someText() }),
    output: entry,
  },
  deleteMemory: {
    summary: 'Forget an entry',
    access: 'full',
    input: () => z.strictObject({ id: z.string().min(1) }),
    output: nothing,
  },
  listSkills: {
    summary: 'The authored skills that the built-in agent can load',
    access: 'read',
    input: nothing,
    output: () => listOf(z.object({ name: z.string(), description: z.string(), text: z.string() })),
  },
} as const satisfies Contracts<'memory'>;
