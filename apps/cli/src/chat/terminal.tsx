import type { Key } from 'node:readline';
import { type Instance, render } from 'ink';
import { listModels } from '@lemming/agent/doctor.part.js';
import { messageOf } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type { RunEvent } from '@lemming/engine/services.js';
import { readSkills } from '@lemming/runners/local/skills.js';
import { COMMANDS } from './commands.js';
import type { Conversation } from './conversation.js';
import { Editor } from './editor.js';
import { type Listener, respond } from './respond.js';
import { type Entry, Transcript } from './transcript.js';
import { type Menu, View } from './view.js';

/** The chat on a terminal. Lines that are typed while one is running wait their turn. */
export class Terminal implements Listener {
  private transcript = new Transcript();
  private readonly editor = new Editor({
    key: (key) => this.key(key),
    line: (line) => this.submit(line),
    changed: () => this.draw(),
  });
  private ink?: Instance;
  private drawing?: NodeJS.Timeout;
  private ticking?: NodeJS.Timeout;
  private queue = Promise.resolve();
  private cancel = new AbortController();
  private busySince?: number;
  private picking?: Omit<Menu, 'selected'> & { done(choice?: string): void };
  private selected = 0;
  private completions: Menu['items'] = COMMANDS.map(({ name, summary }) => ({
    label: `/${name}`,
    detail: summary,
  }));
  private serversModel = '';
  private readonly left = new AbortController();

  constructor(private readonly chat: Conversation) {}

  async run(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.exit());
    this.say('note', `Lemming in ${this.chat.project.folder}. Type a task or a question, or / for commands.`);
    this.queue = this.lookAround().catch((error: unknown) => this.say('problem', messageOf(error)));
    await new Promise((done) => this.left.signal.addEventListener('abort', done));
    await this.queue;
    clearTimeout(this.drawing);
    this.paint();
    this.ink?.unmount();
    this.editor.close();
  }

  observe(event: RunEvent): void {
    this.transcript.see(event);
    this.draw();
  }

  say(kind: Entry['kind'], text: string): void {
    this.transcript.add({ kind, text });
    this.draw();
  }

  pick(title: string, choices: readonly string[]): Promise<string | undefined> {
    if (choices.length === 0 || this.cancel.signal.aborted) return Promise.resolve(undefined);
    return new Promise<string | undefined>((done) => {
      this.picking = { title, items: choices.map((label) => ({ label })), done };
      this.selected = 0;
      this.draw();
    }).finally(() => (this.picking = undefined));
  }

  /** Ink keeps all that it has printed, to print it again on a resize, so it starts afresh too. */
  clear(): void {
    this.ink?.unmount();
    this.ink = undefined;
    this.transcript = new Transcript();
    process.stdout.write('\u001B[2J\u001B[3J\u001B[H');
  }

  exit(): void {
    this.picking?.done();
    this.cancel.abort();
    this.left.abort();
  }

  private async lookAround(): Promise<void> {
    this.learnSkills();
    this.serversModel = (await listModels(this.chat.choice)).models.find(({ chosen }) => chosen)?.id ?? '';
    this.draw();
  }

  private learnSkills(): void {
    const skills = readSkills(this.chat.project.folder, this.chat.operator);
    const own = this.completions.slice(0, COMMANDS.length);
    const others = skills.map(({ name, description }) => ({ label: `/${name}`, detail: description }));
    this.completions = [...own, ...others.filter(({ label }) => !own.some((each) => each.label === label))];
  }

  private submit(line: string): void {
    if (line === '') return;
    const { signal } = this.cancel;
    this.queue = this.queue
      .then(async () => {
        if (signal.aborted) return;
        this.busySince = now();
        this.transcript.activity = 'Working';
        this.say('input', line);
        await respond(line, this.chat, this, signal);
        this.busySince = undefined;
        this.draw();
        if (/^\/skill/i.test(line)) this.learnSkills();
      })
      // `respond` has said what is wrong with the skills.
      .catch(() => undefined);
  }

  private get menu(): Menu | undefined {
    const typed = this.editor.text.toLowerCase();
    const matches = this.completions.filter(({ label }) => typed !== '' && label.startsWith(typed));
    // A whole name needs no menu, and Up must go on through the history.
    const { title, items } = this.picking ?? {
      items: matches.some(({ label }) => label === typed) ? [] : matches,
    };
    return items.length > 0
      ? { title, items, selected: Math.min(this.selected, items.length - 1) }
      : undefined;
  }

  private key({ name, ctrl }: Key): boolean {
    const { menu, picking, editor } = this;
    const choice = menu?.items[menu.selected]?.label;
    const stop = name === 'escape' || (ctrl && name === 'c');
    if (stop && picking) picking.done();
    else if (stop && this.busySince !== undefined) {
      this.transcript.activity = 'Cancelling';
      this.cancel.abort();
      if (!this.left.signal.aborted) this.cancel = new AbortController();
    } else if (ctrl && (name === 'c' || name === 'd') && editor.text === '') this.exit();
    else if (stop) editor.replace('');
    else if (menu && (name === 'up' || name === 'down')) {
      this.selected = (menu.selected + (name === 'up' ? menu.items.length - 1 : 1)) % menu.items.length;
    } else if (picking) {
      if (name === 'return') picking.done(choice);
    } else {
      this.selected = 0;
      if (choice && (name === 'tab' || name === 'return'))
        editor.replace(name === 'tab' ? `${choice} ` : choice);
      // Readline would suspend this process alone on Ctrl-Z, and leave its sandbox running.
      return name === 'tab' || (ctrl === true && name === 'z');
    }
    return true;
  }

  /** Many events make one frame. */
  private draw(): void {
    this.drawing ??= setTimeout(() => this.paint(), 16);
  }

  private paint(): void {
    this.drawing = undefined;
    const { chat, editor, busySince, picking } = this;
    const frame = (
      <View
        transcript={this.transcript}
        busySeconds={busySince === undefined || picking ? undefined : now() - busySince}
        input={{ text: editor.text, cursor: editor.cursor }}
        menu={this.menu}
        labels={[chat.model ?? this.serversModel, chat.effort ?? ''].filter(Boolean)}
        stats={chat.meter.stats}
        columns={process.stdout.columns || 80}
      />
    );
    if (this.ink) this.ink.rerender(frame);
    else this.ink = render(frame, { exitOnCtrlC: false, patchConsole: false });
    clearTimeout(this.ticking);
    if (busySince !== undefined) this.ticking = setTimeout(() => this.draw(), 500);
  }
}
