import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import { clip } from '@lemming/agent/clip.js';
import { listModels } from '@lemming/agent/doctor.part.js';
import { searchMemory } from '@lemming/agent/memory/library.js';
import { runRoadmap } from '@lemming/engine/loop/run-roadmap.js';
import { runOptionsSchema } from '@lemming/engine/state/run-record.js';
import { effortChoiceSchema } from '@lemming/runners/local/lema-config.js';
import type { Conversation } from '../chat/conversation.js';
import { result, type Work } from './work.js';

const effort = effortChoiceSchema.out;
const annotations = { readOnlyHint: true };

/** The tools that start agents on this machine, and those of the conversation with the built-in one. */
export function addAgentTools(server: McpServer, chat: Conversation, work: Work): void {
  const context = () => ({
    ...chat.meter.stats.context,
    messages: chat.messages.map(({ role, content }) => ({ role, content: clip(content, 400) })),
  });
  const memories = async (query?: string) =>
    (await searchMemory(chat, query)).map(({ id, kind, title, body, helped }) => ({
      id,
      kind,
      title,
      body,
      helped,
    }));

  server.registerTool(
    'run',
    {
      description:
        'Give the local model a task or a question, and wait for it. It works in a sandbox; changes that pass the check are applied to the files, uncommitted. The conversation carries over between calls.',
      inputSchema: {
        task: z.string().trim().min(1),
        effort: effort.optional().describe('For this task only.'),
      },
    },
    (input, request) =>
      work.run(request, async ({ observe, signal, log }) => {
        const turn = await chat.turn(input.task, observe, signal, input.effort);
        return result({ ...turn, stats: chat.meter.stats, log }, !turn.ok);
      }),
  );
  server.registerTool(
    'run_roadmap',
    {
      description: "Work through the roadmap's tasks, and wait until nothing more can start.",
      inputSchema: runOptionsSchema.pick({
        runner: true,
        model: true,
        parallel: true,
        keep_going: true,
        branch: true,
      }).shape,
    },
    (options, request) =>
      work.run(request, async ({ observe, signal }) => {
        const { run, tasks, left } = await runRoadmap(
          chat.project,
          options,
          await chat.services(observe),
          signal,
        );
        const ended = tasks.map(({ id, status, verdict, reason, question }) => ({
          id,
          status,
          verdict,
          reason,
          question,
        }));
        return result({ end: run.end, reason: run.reason, tasks: ended, left }, run.end !== 'finished');
      }),
  );
  server.registerTool(
    'abort',
    { description: 'Stop the running task or roadmap. Its work is saved.' },
    async () => result({ was_running: await work.abort() }),
  );
  server.registerTool(
    'stats',
    { description: "The conversation's tokens, speed and settings.", annotations },
    () => result({ ...chat.meter.stats, running: work.busy, model: chat.model, effort: chat.effort }),
  );
  server.registerTool(
    'context',
    { description: 'The conversation, and how much of the window it takes.', annotations },
    () => result(context()),
  );
  server.registerTool('models', { description: "The local server's models.", annotations }, async () =>
    result(await listModels(chat.choice)),
  );
  server.registerTool(
    'set_model',
    {
      description: 'Choose the local model for this conversation.',
      inputSchema: { model: z.string().trim().min(1) },
    },
    async ({ model }) => result({ model: await chat.useModel(model) }),
  );
  server.registerTool(
    'set_effort',
    { description: 'Choose how hard the local model works.', inputSchema: { effort } },
    (input) => result({ effort: (chat.effort = input.effort) }),
  );
  server.registerTool(
    'compact',
    {
      description: 'Summarise the conversation, to free the context window.',
      inputSchema: { instruction: z.string().default('').describe('What the summary must keep.') },
    },
    ({ instruction }, request) =>
      work.run(request, async ({ signal }) => {
        const tokens = await chat.compact(instruction, signal);
        return result({ compacted: tokens !== undefined, ...tokens });
      }),
  );
  server.registerTool(
    'memory_search',
    {
      description: 'Search what solved earlier tasks, and saved notes.',
      inputSchema: { query: z.string() },
      annotations,
    },
    async ({ query }) => result((await memories(query)).slice(0, 5)),
  );

  for (const [name, read] of Object.entries({ context, memory: () => memories() })) {
    const mimeType = 'application/json';
    server.registerResource(name, `lemming://session/${name}`, { mimeType }, async ({ href }) => ({
      contents: [{ uri: href, mimeType, text: JSON.stringify(await read()) }],
    }));
  }
}
