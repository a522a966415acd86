import * as z from 'zod';
import type { Brief } from '@lemming/runners/local/brief.js';
import type { Endpoint } from '../model/chat.js';
import { editFile, listDir, readFile, writeFile } from './files.js';
import { glob, grep } from './search.js';
import { bash } from './shell.js';
import { defineTool, optionalCount, type Tool } from './tool.js';

/** `gateway` is the sandbox's one way out. */
export function toolbox({ web, skills }: Pick<Brief, 'web' | 'skills'>, gateway: Endpoint): Tool[] {
  return [
    readFile,
    writeFile,
    editFile,
    grep,
    glob,
    listDir,
    bash,
    ...(web ? webTools(gateway, web.searxng) : []),
    ...(skills.length > 0 ? [skillTool(skills)] : []),
  ];
}

function webTools(gateway: Endpoint, searxng?: string): Tool[] {
  const load = () => import('../web/agent-web.part.js');
  return [
    defineTool(
      'web_search',
      'Search the web.',
      { query: z.string().trim().min(1) },
      async ({ query }, { signal }) => (await load()).searchWeb({ gateway, signal }, query, searxng),
    ),
    defineTool(
      'web_fetch',
      'Read a web page as text.',
      { url: z.string().trim().min(1), offset: optionalCount },
      async ({ url, offset = 0 }, { signal, limit }) => {
        const text = await (await load()).readPage({ gateway, signal }, url);
        const end = offset + limit - 100;
        return text.slice(offset, end) + (end < text.length ? `\n[The page goes on at offset ${end}.]` : '');
      },
    ),
  ];
}

function skillTool(skills: Brief['skills']): Tool {
  return defineTool('load_skill', "Read a skill's instructions.", { name: z.string().trim() }, ({ name }) => {
    const skill = skills.find((each) => each.name === name.toLowerCase().replace(/^\//, ''));
    if (skill) return skill.body;
    throw new Error(`There is no such skill. There are: ${skills.map((each) => each.name).join(', ')}.`);
  });
}
