import * as z from 'zod';
import { messageOf } from '@lemming/base/refusal.js';
import { clip } from '../clip.js';
import type { ToolCall, ToolSpec } from '../model/chat.js';
import { readJson } from '../model/text-calls.js';

export interface ToolContext {
  readonly folder: string;
  /** The characters that one result may take. */
  readonly limit: number;
  readonly signal: AbortSignal;
}

export interface Tool extends ToolSpec {
  /** What it throws goes to the model, so the message should say what to do next. */
  run(args: unknown, context: ToolContext): Promise<string>;
}

export interface ToolResult {
  readonly output: string;
  readonly failed: boolean;
}

/** What models that were trained on other agents' tools call the same arguments. */
const ALIASES = new Map(
  Object.entries({
    file: 'path',
    file_path: 'path',
    filename: 'path',
    old_str: 'old',
    old_string: 'old',
    new_str: 'new',
    new_string: 'new',
    cmd: 'command',
  }),
);

/** Markup has no numbers, and models leave unused arguments empty. */
export const optionalCount = z.coerce.number().nonnegative().transform(Math.floor).optional();

export function defineTool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (args: z.output<z.ZodObject<Shape>>, context: ToolContext) => string | Promise<string>,
): Tool {
  const schema = z.object(shape);
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input' });
  // Types alone: bounds and defaults would cost tokens on every request.
  const types = Object.entries(properties).map(
    ([key, value]) => [key, { type: typeof value === 'object' && value.type }] as const,
  );
  const parameters = { type: 'object', properties: Object.fromEntries(types), required };
  return {
    name,
    description,
    parameters,
    async run(args, context) {
      const parsed = schema.safeParse(args);
      if (parsed.success) return run(parsed.data, context);
      const wrong = parsed.error.issues.map(({ path }) => path.join('.')).join(', ');
      throw new Error(
        `Missing or wrong: ${wrong}. Call ${name} with ${JSON.stringify(parameters.properties)}.`,
      );
    },
  };
}

/** Undefined if the text is not a whole JSON object. */
export function readArguments(text: string): Record<string, unknown> | undefined {
  const value = readJson(text.trim() || '{}');
  const args = z
    .record(z.string(), z.unknown())
    .safeParse(typeof value === 'string' ? readJson(value) : value).data;
  const given = args && Object.entries(args).filter(([, each]) => each !== null);
  return given && Object.fromEntries(given.map(([key, each]) => [ALIASES.get(key) ?? key, each]));
}

/** Whatever goes wrong becomes a result that the model can read and correct. */
export async function runTool(
  tools: readonly Tool[],
  call: Pick<ToolCall, 'name' | 'args'>,
  context: ToolContext,
): Promise<ToolResult> {
  try {
    const tool = tools.find(({ name }) => name === call.name.toLowerCase());
    if (!tool)
      throw new Error(`There is no tool "${call.name}". Use ${tools.map(({ name }) => name).join(', ')}.`);
    const args = readArguments(call.args);
    if (!args)
      throw new Error('The arguments are not a whole JSON object, so nothing was run. Send the call again.');
    return { output: clip(await tool.run(args, context), context.limit) || '(no output)', failed: false };
  } catch (error) {
    context.signal.throwIfAborted();
    return { output: clip(`Error: ${messageOf(error)}`, context.limit), failed: true };
  }
}
