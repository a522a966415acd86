import fc from 'fast-check';
import { logRows, transcriptRows } from './rows.js';
import { StreamWindow } from './stream-window.js';

const LIMIT = 40_000;
const STEP = 9000;

/** A file of numbered lines that grows on demand, read as the server would: in windows that cut lines anywhere. */
function growingFile() {
  let text = '';
  let lines = 0;
  let follower: (() => void) | undefined;
  const chunk = (start: number, end = start + STEP) => {
    const piece = text.slice(start, end);
    return { start, end: start + piece.length, size: text.length, items: [piece] };
  };
  const window = new StreamWindow<string, string>(
    {
      follow(cursor, receive) {
        let at: number | undefined;
        const own = () => {
          const first = at === undefined;
          at ??= cursor() ?? Math.max(0, text.length - STEP);
          if (!first && at === text.length) return;
          const next = chunk(at);
          at = next.end;
          receive(next);
          follower?.();
        };
        follower = own;
        return () => (follower = undefined);
      },
      read: async (from) =>
        'before' in from ? chunk(Math.max(0, from.before - STEP), from.before) : chunk(from.cursor),
      rowsOf: logRows,
    },
    LIMIT,
  );
  window.listen(() => undefined);
  follower?.();
  return {
    window,
    text: () => text,
    deliver: () => follower?.(),
    grow(count: number) {
      for (const end = lines + count; lines < end; lines++) text += `line ${lines} ${'.'.repeat(40)};\n`;
    },
  };
}

const action = fc.oneof(
  fc.integer({ min: 1, max: 1500 }),
  fc.boolean(),
  fc.constantFrom(...(['readEarlier', 'readLater', 'toStart', 'toEnd'] as const)),
);

describe('a window on a growing file', () => {
  it('always shows one unbroken and bounded part of it, under row numbers that do not shift', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(action, { maxLength: 30, size: 'max' }), async (actions) => {
        const file = growingFile();
        const offsets = new Map<number, number>();
        for (const next of actions) {
          if (typeof next === 'number') file.grow(next);
          else if (typeof next === 'boolean') file.window.hold(next);
          else await file.window[next]();
          file.deliver();

          const { rows = [], earlier, later, first, jumps, following } = file.window.state;
          const shown = rows.join('\n');
          expect(file.text().startsWith(shown, earlier)).toBe(true);
          expect(shown.length).toBeLessThanOrEqual(LIMIT);
          if (following) expect([later, file.text().endsWith(`${shown}${shown && '\n'}`)]).toEqual([0, true]);
          if (rows.length < 3) continue;
          const offset = Number(/\d+/.exec(rows[1] ?? '')) - first;
          expect(offset).toBe(offsets.get(jumps) ?? offset);
          offsets.set(jumps, offset);
        }
      }),
      { seed: 8, numRuns: 60 },
    );
  });

  it('keeps the place of someone who has scrolled up, and follows again when asked', () => {
    const file = growingFile();
    file.window.hold(true);
    file.grow(5000);
    file.deliver();
    expect(file.window.state).toMatchObject({ earlier: 0, following: false });
    expect(file.window.state.later).toBeGreaterThan(0);

    file.window.toEnd();
    file.deliver();
    expect(file.window.state.rows?.at(-1)).toContain('line 4999 ');
  });
});

describe('rows', () => {
  it('show a log as a terminal would, and cut a long line into pieces', () => {
    expect(logRows(['one\r\n\n10%\r5', '0%\r100%\nlast'])).toEqual(['one', '', '100%', 'last']);
    expect(logRows(['😀'.repeat(2001)])).toEqual(['😀'.repeat(2000), '😀']);
  });

  it('join the pieces of a message, pair results with calls, and give a closing message once', () => {
    const rows = transcriptRows(
      [
        { type: 'tool-result', id: 'early', output: 'cut off', failed: false },
        { type: 'tool-call', id: 'a', name: 'Read', input: '' },
        { type: 'tool-call', id: 'b', name: 'Bash', input: '' },
        { type: 'tool-result', id: 'b', output: 'from b', failed: true },
        { type: 'text', text: 'All ', partial: true },
        { type: 'text', text: 'done.', partial: true },
        { type: 'final', text: 'All done.' },
      ].map((event) => ({ at: 0, event })),
    );
    expect(rows.map(({ event, result }) => [event.type, result?.output])).toEqual([
      ['tool-call', 'cut off'],
      ['tool-call', undefined],
      ['tool-call', 'from b'],
      ['final', undefined],
    ]);
  });
});
