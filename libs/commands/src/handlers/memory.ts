import { addNote, forgetMemory, searchMemory } from '@lemming/agent/memory/library.js';
import type { Memory } from '@lemming/agent/memory/store.js';
import { readSkills } from '@lemming/runners/local/skills.js';
import { memory as contracts } from '../contracts/memory.js';
import { type Call, implement } from '../handler.js';
import { page } from '../listed.js';

const scopeOf = async ({ project, place }: Call) => ({ project, operator: await place.operator() });

const entryOf = ({ id, kind, title, body, helped }: Memory) => ({ id, kind, title, text: body, helped });

export const operation = implement<'memory'>(contracts, {
  listMemory: async ({ q, ...paging }, call) =>
    page((await searchMemory(await scopeOf(call), q?.trim() || undefined)).map(entryOf), paging),

  addMemory: async ({ text }, call) => entryOf(await addNote(await scopeOf(call), text)),

  async deleteMemory({ id }, call) {
    await forgetMemory(await scopeOf(call), id);
    return {};
  },

  async listSkills(_, { project, place }) {
    const skills = readSkills(project.folder, await place.operator());
    return { items: skills.map(({ name, description, body }) => ({ name, description, text: body })) };
  },
});
