import { jsonrepair } from 'jsonrepair';
import * as z from 'zod';
import type { ChatRequest, Message, ToolCall, ToolSpec } from './chat.js';
import { isJson } from './reply.js';

type Call = Omit<ToolCall, 'id'>;
type Found = Call & { readonly start: number; readonly end: number };

/** Each opening that never closes is read to the end of the text, and a model in a loop writes thousands. */
const MOST_MISSES = 30;

const callSchema = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  parameters: z.unknown().optional(),
});

/** Finds calls of known tools that a model wrote into its text, whichever tags it put around them or left out. */
export function findTextCalls(text: string, names: readonly string[]): { calls: Call[]; prose: string } {
  const calls: Call[] = [];
  let [prose, from, misses] = ['', 0, 0];
  for (const { 0: opening, 1: name, index } of text.matchAll(
    /<function=([\w.-]+)>|\{\s*["']?(?:name|arguments|parameters)["']?\s*:/g,
  )) {
    if (index < from) continue;
    const end = name ? index : endOfObject(text, index);
    // The rest is the content of a call that was cut off, whatever it looks like.
    if (end === undefined) break;
    const found = name ? markupCall(text, index, opening, name) : jsonCall(text, index, end);
    if (!found || !names.includes(found.name.toLowerCase())) {
      if (++misses === MOST_MISSES) break;
      continue;
    }
    calls.push({ name: found.name, args: found.args });
    prose += text.slice(from, found.start).replace(/```\w*\s*$/, '');
    from = found.end + (/^\s*```(?!\w)/.exec(text.slice(found.end))?.[0].length ?? 0);
  }
  if (calls.length === 0) return { calls, prose: text };
  prose += text.slice(from);
  return { calls, prose: prose.replaceAll(/<\/?tool_call>|\[(END_)?TOOL_(REQUEST|CALLS)]/g, '').trim() };
}

/** Whether a text in which no call was found looks as if it was meant to hold one. */
export function triesToCall(text: string): boolean {
  return /<tool_call>|<function=|\[TOOL_REQUEST]|"name"\s*:\s*"\w+"\s*,\s*"arguments"/.test(text);
}

function markupCall(text: string, start: number, opening: string, name: string): Found {
  const rest = text.slice(start + opening.length);
  const [whole = '', body = ''] = /^(.*?)(?:<\/function>|(?=<\/tool_call>|<function=)|$)/s.exec(rest) ?? [];
  // One line break at each end belongs to the markup. Any other space is the value's, such as its indentation.
  const values = [
    ...body.matchAll(/<parameter=(\w+)>\r?\n?(.*?)\r?\n?(?:<\/parameter>|(?=<parameter=)|$)/gs),
  ];
  const args = Object.fromEntries(values.map(([, key = '', value]) => [key, value]));
  const json = values.length === 0 && body.trim();
  return { name, args: json || JSON.stringify(args), start, end: start + opening.length + whole.length };
}

function jsonCall(text: string, start: number, end: number): Found | undefined {
  const call = callSchema.safeParse(readJson(text.slice(start, end))).data;
  const args = call?.arguments ?? call?.parameters ?? {};
  return (
    call && { name: call.name, args: typeof args === 'string' ? args : JSON.stringify(args), start, end }
  );
}

/** Where the braces that open at `start` close, or else where the call's wrapper or the text ends, unless that is inside a string. */
function endOfObject(text: string, start: number): number | undefined {
  const marks = /"(?:[^"\\]|\\.)*"|["{}]|<\/tool_call>|\[END_TOOL_REQUEST]|```/gs;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '"') return undefined;
    if (mark[0] === '{') depth++;
    else if (mark[0] === '}' && --depth === 0) return marks.lastIndex;
    else if (/^[<[`]/.test(mark[0])) return mark.index;
  }
  return text.length;
}

/** JSON with a small model's slips mended. Text that ends inside a string was cut off, and is never completed. */
export function readJson(text: string): unknown {
  if (isJson(text)) return JSON.parse(text);
  if (text.replaceAll(/"(?:[^"\\]|\\.)*"/gs, '').includes('"')) return undefined;
  try {
    return JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}

/** The same request for a model whose chat template knows nothing of tools. */
export function withToolsAsText(request: ChatRequest): ChatRequest {
  const manual = [
    'Tools:',
    ...request.tools.map((tool) => `- ${signature(tool)}: ${tool.description}`),
    'To use a tool, reply with exactly this form, then wait for the result:',
    writeCall({ name: 'TOOL', args: '{"ARGUMENT": "VALUE"}' }),
  ];
  return {
    ...request,
    system: request.tools.length > 0 ? `${request.system}\n\n${manual.join('\n')}` : request.system,
    tools: [],
    messages: request.messages.map((message): Message => {
      if (message.role === 'user') return message;
      if (message.role === 'tool')
        return { role: 'user', content: `Result of ${message.name}:\n${message.content}` };
      const content = [message.content, ...message.calls.map(writeCall)].join('\n').trim();
      return { role: 'assistant', content, calls: [] };
    }),
  };
}

function signature({ name, parameters: { properties = {}, required = [] } }: ToolSpec): string {
  return `${name}(${Object.keys(properties)
    .map((key) => (required.includes(key) ? key : `${key}?`))
    .join(', ')})`;
}

function writeCall({ name, args }: Call): string {
  return `<tool_call>{"name": "${name}", "arguments": ${args}}</tool_call>`;
}
