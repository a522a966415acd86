import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { catalog, type Input } from '@lemming/commands/catalog.js';
import type { Contract } from '@lemming/commands/contract.js';
import { type Group, type Name, routes } from '@lemming/commands/routes.js';
import type { Call } from '../session.js';
import { result } from './work.js';

/** Tokens, projects and the like are the operator's, not an assistant's. */
const GROUPS: readonly Group[] = [
  'roadmap',
  'tasks',
  'status',
  'notes',
  'attempts',
  'review',
  'loop',
  'runs',
  'memory',
];
/** They leave a loop running after the call, which takes a server. */
const NEED_A_SERVER: readonly Name[] = ['startLoop', 'createRun', 'resumeRun'];

/** One tool for each operation of the catalogue: `addTask` becomes `add_task`. */
export function addRoadmapTools(server: McpServer, call: Call, { remote }: { remote: boolean }): void {
  for (const [name, { summary, access, input }] of Object.entries(catalog) as [Name, Contract][]) {
    const { group, method } = routes[name];
    if (!GROUPS.includes(group) || access === 'attempt' || (!remote && NEED_A_SERVER.includes(name)))
      continue;
    server.registerTool(
      name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      { description: summary, inputSchema: input(), annotations: { readOnlyHint: method === 'GET' } },
      async (fields, { signal }) => result(await call(name, fields as Input<Name>, { signal })),
    );
  }
}
