// Opt-in: it needs two running llama.cpp servers, one with a chat model and one with --embeddings.
//   LEMMING_TEST_LLAMA_URL=… LEMMING_TEST_EMBED_URL=… npm test -- llama-cpp
import * as z from 'zod';
import { connect } from '@lemming/agent/connect.js';
import { History } from '@lemming/agent/context/history.js';
import { addNote, searchMemory } from '@lemming/agent/memory/library.js';
import type { ChatRequest, Message } from '@lemming/agent/model/chat.js';
import { askForValue } from '@lemming/agent/model/structured.js';
import { readFile } from '@lemming/agent/tools/files.js';
import { runTool } from '@lemming/agent/tools/tool.js';
import { operatorWith } from '../support/runner-plan.js';
import { scratch } from '../support/scratch.js';

const { LEMMING_TEST_LLAMA_URL: url, LEMMING_TEST_EMBED_URL: embedUrl } = process.env;
const SLOW = 900_000;

const user = (content: string): Message => ({ role: 'user', content });
const request = (messages: readonly Message[], more: Partial<ChatRequest> = {}): ChatRequest => ({
  system: 'You are a coding agent.',
  messages,
  tools: [],
  maxTokens: 64,
  think: false,
  ...more,
});
/** One step that read a file, in the form in which the loop records it. */
const reading = (path: string, content: string): Message[] => [
  {
    role: 'assistant',
    content: '',
    calls: [{ id: '123456789', name: 'read_file', args: JSON.stringify({ path }) }],
  },
  { role: 'tool', id: '123456789', name: 'read_file', content },
];

(url && embedUrl ? describe : describe.skip)('a real llama.cpp server', () => {
  const operator = operatorWith({ LEMMING_LOCAL_URL: url, LEMMING_EMBED_URL: embedUrl });
  const folder = scratch({ 'c.txt': 'the third text' });
  const { signal } = new AbortController();
  const open = () => connect({ operator, folder }, signal);

  it(
    'makes a tool call that can be run',
    async () => {
      const { model } = await open();
      // The examples let even a model that was never trained for tools make the call.
      const messages = ['a.txt', 'b.txt'].flatMap((path) => [user(`Read ${path}.`), ...reading(path, 'ok')]);
      const { calls } = await model.chat(request([...messages, user('Read c.txt.')], { tools: [readFile] }));
      expect(calls[0]).toMatchObject({ name: 'read_file' });
      expect(await runTool([readFile], calls[0], { folder, signal, limit: 1000 })).toEqual({
        output: 'the third text',
        failed: false,
      });
    },
    SLOW,
  );

  it(
    'holds a reply to a schema',
    async () => {
      const { model } = await open();
      const ask = (words: string, schema: Record<string, unknown>) =>
        model.chat(request([user(words)], { schema }));
      const value = await askForValue(ask, 'Is the sky blue?', z.object({ answer: z.enum(['yes', 'no']) }));
      expect(value?.answer).toMatch(/^(yes|no)$/);
    },
    SLOW,
  );

  it(
    'refuses a prompt over the window that it announced, and takes it after compaction',
    async () => {
      const { model, server, ready } = await open();
      const { window } = ready.spec;
      expect([server.kind, ready.windowIsKnown]).toEqual(['llama.cpp', true]);
      const task = user('Find the total in the logs.');
      const history = new History([], task);
      for (let n = 0; n < window / 160; n++)
        history.add(...reading(`${n}.log`, `entry ${n} of the log\n`.repeat(30)));
      history.add(...reading('total.log', 'The total is 42.'));

      // As if the server had not told its window.
      model.gauge.window = window * 100;
      await expect(model.chat(request(history.messages))).rejects.toMatchObject({ kind: 'overflow' });
      expect(model.gauge.window).toBe(window);

      await history.compact(model, request([]), 'Files changed: none.');
      expect(history.messages).toContain(task);
      expect(history.messages.at(-1)?.content).toBe('The total is 42.');
      const first = await model.chat(request(history.messages, { maxTokens: 8 }));
      expect(first.tokens?.input).toBeLessThan(window * 0.75);

      history.add(...reading('more.log', 'Nothing more.'));
      const second = await model.chat(request(history.messages, { maxTokens: 8 }));
      expect(second.tokens?.cached).toBeGreaterThan(first.tokens.input * 0.9);
    },
    SLOW,
  );

  it(
    'finds a memory that shares no word with the query',
    async () => {
      const scope = { project: { folder, sharedDir: scratch() }, operator };
      await addNote(scope, 'Login fails when the password is wrong');
      await addNote(scope, 'The chart needs a legend');
      const found = await searchMemory(scope, 'authentication error with bad credentials');
      expect(found.map(({ title }) => title)).toEqual(['Login fails when the password is wrong']);
    },
    SLOW,
  );
});
