import { createInterface, emitKeypressEvents, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';

/** Readline edits one line, so a line break in the input is held as this sign until it is sent. */
export const LINE_BREAK = '␤';
const PASTE_MARKS = { on: '\u001B[?2004h', off: '\u001B[?2004l' };

export interface EditorEvents {
  /** Sees each key first, and returns true if it has dealt with it. */
  key(key: Key): boolean;
  line(text: string): void;
  changed(): void;
}

/** The input line. Readline does the editing and the history with nothing attached, and Ink draws it. */
export class Editor {
  private readonly readline = createInterface({
    input: new PassThrough(),
    terminal: true,
    historySize: 500,
    escapeCodeTimeout: 50,
  });
  private pasting = false;
  private afterReturn = false;

  constructor(private readonly events: EditorEvents) {
    this.readline.on('line', (line) => events.line(line.replaceAll(LINE_BREAK, '\n').trim()));
    emitKeypressEvents(process.stdin, this.readline);
    process.stdin.setRawMode(true).on('keypress', this.press).resume();
    process.stdout.write(PASTE_MARKS.on);
  }

  get text(): string {
    return this.readline.line;
  }

  get cursor(): number {
    return this.readline.cursor;
  }

  replace(text: string): void {
    for (const name of ['u', 'k']) this.readline.write(null, { ctrl: true, name });
    this.readline.write(text);
  }

  close(): void {
    process.stdout.write(PASTE_MARKS.off);
    process.stdin.setRawMode(false).off('keypress', this.press).pause();
    this.readline.close();
  }

  private readonly press = (text: string | undefined, key: Key): void => {
    const breaksLine = key.name === 'return' || key.name === 'enter';
    if (key.name === 'paste-start' || key.name === 'paste-end') this.pasting = key.name === 'paste-start';
    else if (breaksLine && (this.pasting || key.meta)) {
      if (!(key.name === 'enter' && this.afterReturn)) this.readline.write(LINE_BREAK);
    } else if (this.pasting) this.readline.write(key.ctrl ? '' : (text ?? ''));
    else if (!this.events.key(key)) this.readline.write(text ?? null, key);
    this.afterReturn = key.name === 'return';
    if (!this.pasting) this.events.changed();
  };
}
