import { setMaxListeners } from 'node:events';
import * as z from 'zod';
import type { AgentEvent, Trouble } from '@lemming/runners/events.js';
import type { Brief } from '@lemming/runners/local/brief.js';
import { Bench, type Surroundings } from './loop/bench.js';
import { work } from './loop/loop.js';
import { type Message, ModelFault } from './model/chat.js';
import { askForValue } from './model/structured.js';

/** Does one task. How it went is in the events; what comes back is the conversation, for the next turn. */
export async function runAgent(
  brief: Brief,
  prompt: string,
  around: Surroundings,
): Promise<readonly Message[]> {
  const over = new AbortController();
  const signal = AbortSignal.any([around.signal, over.signal]);
  setMaxListeners(0, signal);
  const bench = new Bench(brief, prompt, { ...around, signal });
  try {
    for (const event of await finish(brief, bench)) around.emit(event);
  } catch (error) {
    if (error instanceof ModelFault) around.emit(troubleOf(error));
    else if (!signal.aborted) throw error;
  } finally {
    // Ends whatever the model's commands left running.
    over.abort();
  }
  return bench.history.messages;
}

async function finish(brief: Brief, bench: Bench): Promise<AgentEvent[]> {
  const { answer, failure } = await work(brief, bench);
  const structured = brief.resultSchema && !failure ? await resultOf(bench, brief.resultSchema) : undefined;
  const unfit =
    brief.resultSchema && structured === undefined
      ? 'The model gave no result that fits the schema.'
      : undefined;
  const reason = failure ?? unfit;
  return [
    { type: 'declared', done: reason === undefined, reason },
    { type: 'final', text: answer, structured },
  ];
}

function resultOf(bench: Bench, jsonSchema: Record<string, unknown>): Promise<unknown> {
  const ask = async (words: string, schema: Record<string, unknown>) => {
    bench.history.tell(words);
    const reply = await bench.ask({ tools: [], schema });
    bench.record(reply);
    return reply;
  };
  return askForValue(ask, 'Now give your result.', z.fromJSONSchema(jsonSchema));
}

function troubleOf({ kind, message }: ModelFault): Trouble {
  const trouble = (as: Trouble['kind'], text: string): Trouble => ({
    type: 'trouble',
    kind: as,
    message: text,
  });
  const said = message.replace(/\.?$/, '.');
  if (kind === 'overflow')
    return trouble(kind, `${said} Load the model with a larger window; \`lemming ping\` says how.`);
  if (kind === 'auth')
    return trouble(kind, `The model server refused the key: ${said} Set LEMMING_LOCAL_API_KEY.`);
  return trouble('provider', `The model server failed: ${said} \`lemming ping\` tests it.`);
}
