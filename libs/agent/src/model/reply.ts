import { type Delta, ModelFault, type ToolCall } from './chat.js';

/** For a server that ignores the token limit. */
const LONGEST_REPLY = 400_000;
const REPEATS = 12;

export interface Reply {
  readonly text: string;
  readonly reasoning: string;
  readonly calls: readonly Omit<ToolCall, 'id'>[];
  /** `looping` means that we stopped it for saying one thing over and over. */
  readonly end: 'stop' | 'cut' | 'looping';
  readonly tokens?: Delta['tokens'];
}

/** Joins a stream into a reply. `onProgress` gets what is new of the prose, and the characters so far in all. */
export async function collect(
  stream: AsyncIterable<Delta>,
  onProgress: (prose: string, characters: number) => void,
): Promise<Reply> {
  const calls: { index?: number; id?: string; name: string; args: string }[] = [];
  let [text, reasoning, all] = ['', '', ''];
  let [shown, examined] = [0, 0];
  let end: Reply['end'] | undefined;
  let tokens: Reply['tokens'];

  for await (const delta of stream) {
    text += delta.text ?? '';
    reasoning += delta.reasoning ?? '';
    all += (delta.reasoning ?? '') + (delta.text ?? '');
    for (const { index, id, name, args = '' } of delta.calls ?? []) {
      // Servers reuse an index, leave out ids, repeat a name, and send a name in pieces.
      const open = calls.findLast((call) => index === undefined || call.index === index);
      const isNew = open && (id && open.id ? id !== open.id : Boolean(name) && isJson(open.args));
      if (!open || isNew) calls.push({ index, id, name: name ?? '', args });
      else
        Object.assign(open, {
          name: name === open.name ? name : open.name + (name ?? ''),
          args: open.args + args,
        });
      all += args;
    }
    end = delta.end ?? end;
    tokens = delta.tokens ?? tokens;

    const prose = delta.text ? proseSoFar(text) : '';
    onProgress(prose.slice(shown), all.length);
    shown = Math.max(shown, prose.length);
    if (end === undefined && all.length > examined + 400) {
      examined = all.length;
      if (all.length > LONGEST_REPLY) end = 'cut';
      else if (repeatsItself(calls.length > 0 || text.includes('```') ? '' : all)) end = 'looping';
      if (end) break;
    }
  }
  if (!end) throw new ModelFault('passing', 'The reply broke off.');
  const [thought, answer] = splitThinking(text);
  return { text: answer, reasoning: reasoning + thought, calls, end, tokens };
}

/** Some templates open the tag themselves, so that only its end is in the reply. */
function splitThinking(text: string): [thought: string, answer: string] {
  const [whole = '', thought = ''] =
    /^\s*<think>(.*?)(?:<\/think>|$)/s.exec(text) ??
    /^((?:(?!<tool_call>|<function=|\{\s*"name").)*?)<\/think>\s*\n/s.exec(text) ??
    [];
  return [thought, text.slice(whole.length).trim()];
}

/** What can be shown already: no thinking, no tool call written as text, nor what may be the start of either. */
function proseSoFar(text: string): string {
  const answer = text.replace(/^\s*(<think>.*?(<\/think>\s*|$))?/s, '');
  const call = answer.search(
    /<tool_call|<function=|\[TOOL_|(```\w*\s*)?\{\s*"name"|(<\w*|\[[A-Z]*|(`+\w*\s*)?\{\s*"?\w*|`+\w*\s*)$/,
  );
  return call === -1 ? answer : answer.slice(0, call);
}

/** Whether a text ends in one passage said many times running. Code may do that, so callers leave code out. */
function repeatsItself(text: string): boolean {
  if (/<tool_call>|<function=|\[TOOL_REQUEST]|\{\s*"name"/.test(text)) return false;
  for (let period = 20; period <= 400 && period * REPEATS <= text.length; period++) {
    if (text.endsWith(text.slice(-period).repeat(REPEATS))) return true;
  }
  return false;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
