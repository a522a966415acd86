import * as z from 'zod';
import { Refusal } from '@lemming/base/refusal.js';

/** A structured result that an agent is asked for. We validate it ourselves, whatever its CLI claims. */
export class ResultForm<T> {
  value: T | undefined;
  /** What was wrong with the last offer, for the repair round. */
  problem = 'No result was handed in.';

  constructor(
    private readonly schema: z.ZodType<T>,
    private readonly onValue?: (value: T) => void,
  ) {}

  get jsonSchema(): object {
    return z.toJSONSchema(this.schema, { io: 'input' });
  }

  /** The section of the prompt that asks for it. */
  get instructions(): string {
    return [
      '## Your result',
      'Hand in one JSON object that fits the schema below. Write it to a file outside the project and run ' +
        '`lemming submit -f FILE`, which tells you if anything is wrong with it. If you cannot run commands, ' +
        'make that object your whole closing message.',
      `\`\`\`json\n${JSON.stringify(this.jsonSchema)}\n\`\`\``,
    ].join('\n\n');
  }

  submit(result: unknown): void {
    if (!this.offer(result)) throw new Refusal('invalid', `The result does not fit: ${this.problem}`);
  }

  /** A closing message counts only where nothing valid was submitted. */
  close(final: { readonly text: string; readonly structured?: unknown }): void {
    if (this.value !== undefined) return;
    const result = final.structured ?? objectIn(final.text);
    if (result !== undefined) this.offer(result);
  }

  private offer(result: unknown): boolean {
    const parsed = this.schema.safeParse(result);
    if (parsed.success) {
      this.value = parsed.data;
      this.onValue?.(parsed.data);
    } else {
      const issues = parsed.error.issues.slice(0, 10);
      this.problem = issues
        .map(({ path, message }) => `${path.join('.') || 'result'}: ${message}`)
        .join('; ');
    }
    return parsed.success;
  }
}

/** Models put a fence or a sentence around it. */
function objectIn(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}
