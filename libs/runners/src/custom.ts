import type { Adapter } from './adapter.js';
import { baseName, fillTemplate, hasFlag, isTemplate, promptArgument } from './command-line.js';
import { agentEventSchema } from './events.js';
import { relocate, requireProgram } from './program.js';
import { looksLikeObject, parseJson } from './reading/json.js';
import { createReader, type Parser } from './reading/reader.js';
import type { RunnerRequest } from './runner.js';

/** A line of stdout that is one of our events, as JSON, counts as that event. Any other line is text. */
export const eventLines: Parser = {
  line(stream, text) {
    const event =
      stream === 'stdout' && looksLikeObject(text) ? parseJson(text, agentEventSchema) : undefined;
    return [event ?? { type: 'text', text }];
  },
};

function argvOf(words: readonly string[], { args, model, prompt }: RunnerRequest): string[] {
  if (isTemplate(words)) return [...fillTemplate(words, prompt), ...args];
  const given = [...words, ...args];
  return [
    ...given,
    ...(model && !hasFlag(given, ['--model']) ? ['--model', model] : []),
    ...promptArgument(prompt),
  ];
}

/** Any program. It gets no credential: what it needs is named with `--env`. */
export const customAdapter: Adapter = {
  name: 'custom',
  async resolve(words, operator, { folder }) {
    requireProgram(words, operator, folder);
    const name = baseName(words);
    return {
      name,
      credential: { kind: 'none', id: `custom-${name}` },
      reportsTools: false,
      plan: async (request) => ({
        launch: {
          argv: argvOf(relocate(words, request.project.folder, operator), request),
          env: {},
          prompt: request.prompt,
          hostLogin: true,
        },
        gateway: { runnerHosts: [] },
        secrets: [],
        reader: createReader(eventLines),
        finish: () => Promise.resolve(),
      }),
    };
  },
};
