export type Flavour = 'LM Studio' | 'Ollama' | 'llama.cpp' | 'OpenAI-compatible';

/** A chat request in either wire format. */
export interface Sent {
  readonly model: string;
  readonly messages: readonly { role: string; content: string; tool_calls?: unknown[] }[];
  readonly tools?: readonly { function: { name: string; parameters: { properties: object } } }[];
  readonly max_tokens?: number;
  readonly reasoning_effort?: string;
  readonly response_format?: { type: string; json_schema?: { schema: object } };
  readonly stream_options?: { include_usage?: boolean };
  readonly think?: boolean;
  readonly truncate?: boolean;
  readonly options?: { num_ctx?: number; temperature?: number };
}

export interface Asked {
  readonly body: Sent;
  /** What the model sees, after the server has dropped `dropped` messages. */
  readonly messages: Sent['messages'];
  readonly dropped: number;
  readonly tokens: number;
  readonly text: string;
  readonly last: string;
}

export interface Refusal {
  readonly status: number;
  readonly error: string | object;
  /** It comes as an event of a stream that began well. */
  readonly inStream?: boolean;
}

export interface Say {
  readonly text?: string;
  readonly reasoning?: string;
  readonly reasoningField?: 'reasoning_content' | 'reasoning';
  readonly calls?: readonly { name: string; args: object | string }[];
  /** How calls are streamed. By default names and arguments come in fragments. */
  readonly callShape?: 'whole' | 'one-index' | 'no-ids';
  readonly finish?: 'length' | 'never';
  readonly outputTokens?: number;
  readonly refuse?: Refusal;
}

/** Close to a real tokenizer in what matters: each digit is a token, so logs and tables cost far more than prose, and padding far less. */
export function countTokens({ messages, tools }: Sent): number {
  const text =
    messages.map(({ content, tool_calls }) => content + JSON.stringify(tool_calls ?? '')).join() +
    JSON.stringify(tools ?? '');
  const digits = text.replaceAll(/\D/g, '').length;
  return digits + Math.ceil((text.replaceAll(/ {16}/g, ' ').length - digits) / 4) + messages.length * 4;
}
