import * as z from 'zod';
import { ANY_ROLE, type Contracts, WRITING_ROLES } from '../contract.js';
import { oneTask, seenText, someText } from './fields.js';

const oneNote = () =>
  oneTask().extend({ index: z.int().nonnegative().describe('From 0.'), seen: seenText() });
const progress = () => z.object({ id: z.string(), progress: z.array(z.string()) });
const brief = () => z.object({ id: z.string(), text: z.string() });

export const notes = {
  listProgress: {
    summary: "A task's notes",
    access: 'read',
    roles: ANY_ROLE,
    input: oneTask,
    output: progress,
  },
  addProgress: {
    summary: 'Add a note to a task',
    access: 'full',
    roles: WRITING_ROLES,
    input: () => oneTask().extend({ text: someText() }),
    output: () => z.object({ id: z.string(), text: z.string() }),
  },
  editProgress: {
    summary: 'Replace a note',
    access: 'full',
    input: () => oneNote().extend({ text: someText() }),
    output: progress,
  },
  deleteProgress: { summary: 'Delete a note', access: 'full', input: oneNote, output: progress },
  getBrief: {
    summary: "The long text that is added to a task's prompt",
    access: 'read',
    roles: ANY_ROLE,
    input: oneTask,
    output: brief,
  },
  setBrief: {
    summary: "Replace a task's brief. Empty text removes it",
    access: 'full',
    roles: WRITING_ROLES,
    input: () => oneTask().extend({ text: z.string(), seen: seenText() }),
    output: brief,
  },
} as const satisfies Contracts<'notes'>;
