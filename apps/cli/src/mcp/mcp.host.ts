import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';
import { readJson } from '@lemming/base/files.js';
import { installed } from '@lemming/base/install.js';
import { Conversation, type ConversationSetup } from '../chat/conversation.js';
import { untilSignalled } from '../chat/until-signalled.js';
import type { Call } from '../session.js';
import { addAgentTools } from './agent-tools.js';
import { addRoadmapTools } from './roadmap-tools.js';
import { Work } from './work.js';

/**
 * `lemming mcp`: serves one client on stdio until it leaves. It needs neither a model server nor a sandbox to start.
 * Without `local`, a server has the project, and only the roadmap's tools are offered.
 */
export async function runMcp(call: Call, local?: ConversationSetup): Promise<void> {
  const { version = '' } = readJson(installed('package.json'), z.object({ version: z.string() })) ?? {};
  const server = new McpServer({ name: 'lemming', version });
  const chat = local && new Conversation(local);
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
