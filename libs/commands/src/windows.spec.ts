import { join } from 'node:path';
import fc from 'fast-check';
import { scratch, writeFiles } from '../../../test/support/scratch.js';
import { readLogWindow, readTranscriptWindow } from './windows.js';

const folder = scratch();
const file = join(folder, 'log');
const limits = fc.integer({ min: 16, max: 200 });
const texts = fc.string({ unit: 'binary', maxLength: 150 });
const lineOf = (text: string) => `${JSON.stringify({ at: 1, event: { type: 'text', text } })}\n`;
const settings = { seed: 7, numRuns: 60 };

describe('log windows', () => {
  it('join to the exact text, forwards and backwards', () =>
    fc.assert(
      fc.asyncProperty(texts, limits, async (text, limit) => {
        writeFiles(folder, { log: text });
        let forwards = '';
        for (let cursor = 0; cursor < Buffer.byteLength(text);) {
          const window = await readLogWindow(file, { cursor, limit });
          forwards += window.text;
          cursor = window.end;
        }
        let backwards = '';
        for (let before: number | undefined; before !== 0;) {
          const window = await readLogWindow(file, { before, limit });
          backwards = window.text + backwards;
          before = window.start;
        }
        expect([forwards, backwards]).toEqual([text, text]);
      }),
      settings,
    ));

  it('are empty for a file that is not there yet', async () => {
    expect(await readLogWindow(join(folder, 'none'), { limit: 100 })).toEqual({
      text: '',
      start: 0,
      end: 0,
      size: 0,
    });
  });
});

describe('transcript windows', () => {
  it('give each entry once, forwards and backwards, however small the limit', () =>
    fc.assert(
      fc.asyncProperty(fc.array(texts, { maxLength: 12 }), limits, async (lines, limit) => {
        const content = lines.map(lineOf).join('');
        writeFiles(folder, { log: content });
        const forwards = [];
        for (let cursor = 0; cursor < Buffer.byteLength(content);) {
          const window = await readTranscriptWindow(file, { cursor, limit });
          forwards.push(...window.entries);
          cursor = window.end;
        }
        const backwards = [];
        for (let before: number | undefined; before !== 0;) {
          const window = await readTranscriptWindow(file, { before, limit });
          backwards.unshift(...window.entries);
          before = window.start;
        }
        const expected = lines.map((line) => JSON.parse(lineOf(line)));
        expect([forwards, backwards]).toEqual([expected, expected]);
      }),
      settings,
    ));

  it('pass over a damaged line, and leave one that is still being written', async () => {
    const whole = `${lineOf('one')}{"at":\n${lineOf('two')}`;
    writeFiles(folder, { log: `${whole}{"at":3,` });

    const { entries, end } = await readTranscriptWindow(file, { cursor: 0, limit: 1000 });

    expect(entries.map(({ event }) => 'text' in event && event.text)).toEqual(['one', 'two']);
    expect(end).toBe(whole.length);
  });
});
