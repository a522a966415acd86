import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';
import { readJson } from '@lemming/base/files.js';
import { installed } from '@lemming/base/install.js';
import { type ChatFlags, openConversation } from '../chat/setup.js';
import { untilSignalled } from '../chat/until-signalled.js';
import type { Session } from '../session.js';
import { addAgentTools } from './agent-tools.js';
import { addRoadmapTools } from './roadmap-tools.js';
import { Work } from './work.js';

/**
 * `lemming mcp`: serves one client on stdio until it leaves. It needs neither a model server nor a sandbox to start.
 * Where a server has the project, only the roadmap's tools are offered.
 */
export async function runMcp({ call, project }: Session, flags: ChatFlags): Promise<void> {
  const { version = '' } = readJson(installed('package.json'), z.object({ version: z.string() })) ?? {};
  const server = new McpServer({ name: 'lemming', version });
  const chat = project && (await openConversation(project, flags));
  const work = new Work();
  if (chat) addAgentTools(server, chat, work);
  addRoadmapTools(server, call, { remote: !chat });

  await untilSignalled(async (signal) => {
    const left = new Promise((done) => {
      process.stdin.once('end', done);
      signal.addEventListener('abort', done);
    });
    await server.connect(new StdioServerTransport());
    await left;
  });
  await work.abort();
  await chat?.close();
  await server.close();
}
