import type { Brief } from '@lemming/runners/local/brief.js';
import { asksForWork } from '@lemming/runners/local/intent.js';
import type { ToolResult } from '../tools/tool.js';
import type { Tree } from './tree.js';

const WAIVER =
  'It failed before you began, too. If that has nothing to do with your task, run with bash: lemming complete "$LEMMING_PARENT_TASK_ID" --waive "the reason"';

/** Decides whether the model may stop. Its own word on that is never enough. */
export class Verifier {
  private before?: ToolResult;
  private last?: ToolResult;
  /** Whether a tool has run since the last check. Even with no file changed, it may have installed something. */
  private stale = true;
  private checkedState?: string;
  /** Whether any tool has run. */
  acted = false;
  private objections = 0;
  /** The model waived the check, gave up or asked a person, through `lemming`. The program judges that. */
  private excused = false;

  constructor(
    private readonly brief: Pick<Brief, 'task' | 'check'>,
    private readonly tree: Tree,
    private readonly runCheck: (command: string) => Promise<ToolResult>,
  ) {}

  get expectsWork(): boolean {
    return asksForWork(this.brief.task ?? '') || this.tree.changed.length > 0;
  }

  /** The check failed at the start, and passed when it last ran. */
  get mended(): boolean {
    return this.before?.failed === true && this.last?.failed === false;
  }

  get facts(): string {
    const changed = this.tree.changed.slice(0, 20).join(', ') || 'none';
    return `Files changed: ${changed}.${this.last ? ` The check last ${this.last.failed ? 'failed' : 'passed'}.` : ''}`;
  }

  /** Runs the check before any work. Returns what to tell the model, if it fails already. */
  async baseline(): Promise<string | undefined> {
    const failure = await this.failure();
    this.before = this.last;
    return failure && `Before any change, ${failure}`;
  }

  sawTool(command: unknown, { failed }: ToolResult): void {
    this.stale = this.acted = true;
    this.excused ||=
      !failed && typeof command === 'string' && /\blemming (fail|ask|complete\b.*--waive)\b/.test(command);
  }

  /** How the check fails on the files as they are. A question that changed nothing needs no check. */
  async failure(): Promise<string | undefined> {
    const { check } = this.brief;
    if (!check || !this.expectsWork) return undefined;
    if (this.stale || this.checkedState !== this.tree.state) this.last = await this.runCheck(check);
    this.checkedState = this.tree.state;
    this.stale = false;
    return this.last?.failed ? `\`${check}\` fails:\n${this.last.output}` : undefined;
  }

  /** Why the model may not stop with this answer, or undefined if it may. */
  async objection(answer: string): Promise<string | undefined> {
    if (this.excused) return undefined;
    const failure = await this.failure();
    const idle =
      this.expectsWork && this.tree.changed.length === 0 && (!this.acted || answer.includes('```'));
    if (!failure && !(idle && this.objections === 0)) return undefined;
    const mayWaive =
      this.objections++ > 0 &&
      this.before?.failed &&
      this.tree.changed.length > 0 &&
      !/\b(fail|fix|pass)/i.test(this.brief.task ?? '');
    return [
      idle && 'No file has changed. Make the change with write_file or edit_file, or say why none is needed.',
      failure && `You are not done: ${failure}`,
      mayWaive && WAIVER,
    ]
      .filter(Boolean)
      .join('\n');
  }
}
