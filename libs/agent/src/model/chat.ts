/** The contract between the agent and the two wire formats. */

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** JSON, as far as the model managed. */
  readonly args: string;
}

/** There is no system role: templates such as Qwen's allow one system message only, and only first. */
export type Message =
  | { readonly role: 'user'; readonly content: string }
  | { readonly role: 'assistant'; readonly content: string; readonly calls: readonly ToolCall[] }
  | { readonly role: 'tool'; readonly content: string; readonly id: string; readonly name: string };

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly parameters: {
    readonly properties?: Record<string, object | boolean>;
    readonly required?: string[];
  };
}

export interface ChatRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
  readonly maxTokens: number;
  /** Absent leaves it to the server. */
  readonly think?: boolean;
  /** The JSON Schema that the reply must fit. */
  readonly schema?: Record<string, unknown>;
}

/** A piece of a streamed reply. */
export interface Delta {
  readonly text?: string;
  readonly reasoning?: string;
  readonly calls?: readonly { index?: number; id?: string; name?: string; args?: string }[];
  /** `cut` means that the reply ran into its token limit. */
  readonly end?: 'stop' | 'cut';
  readonly tokens?: { readonly input: number; readonly output: number; readonly cached: number };
}

export interface Endpoint {
  readonly url: string;
  readonly key?: string;
}

export type FaultKind =
  | 'overflow'
  /** The server could not parse the model's tool call. Asking again the same way gives the same. */
  | 'bad-call'
  | 'no-tools'
  | 'no-thinking'
  | 'no-schema'
  | 'auth'
  /** It may pass: no answer, a broken stream, a busy server. */
  | 'passing'
  | 'refused';

export class ModelFault extends Error {
  constructor(
    readonly kind: FaultKind,
    message: string,
    /** For an overflow, what the server said of its window and of the prompt, in tokens. */
    readonly sizes: { window?: number; prompt?: number } = {},
  ) {
    super(message);
  }
}
