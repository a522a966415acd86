import { clip, oneLine } from '../clip.js';
import { findMemories } from './library.js';
import { type MemoryScope, saveMemory } from './store.js';
import { terms } from './terms.js';

const RECALLED = 3;

export interface Solution {
  readonly description: string;
  readonly files: readonly string[];
  readonly commands: readonly string[];
  /** What failed on the way, if anything did. */
  readonly error?: string;
  readonly fix: string;
  /** The `ids` that `recallSection` gave for this task. */
  readonly helped: readonly string[];
}

/** A prompt section with what is known of like tasks, if anything is. */
export async function recallSection({
  query,
  ...scope
}: MemoryScope & { query: string }): Promise<{ section?: string; ids: string[] }> {
  const found = (await findMemories(scope, query, 'recall')).slice(0, RECALLED);
  if (found.length === 0) return { ids: [] };
  const entries = found.map(({ title, body }) => `### ${oneLine(title, 160)}\n\n${clip(body, 600)}`.trim());
  return {
    section: ['## From memory', 'Notes from earlier work here. Use what fits this task.', ...entries].join(
      '\n\n',
    ),
    ids: found.map(({ id }) => id),
  };
}

/** Keeps what solved a verified task. The same task solved in the same files is one entry. */
export async function rememberSolution({ project, ...solution }: MemoryScope & Solution): Promise<void> {
  const files = [...solution.files].sort();
  const commands = [...new Set(solution.commands)].slice(-5);
  const [title = '', ...details] = solution.description.trim().split('\n');
  const facts = {
    Task: oneLine(details.join(' '), 200),
    Fix: oneLine(solution.fix, 600),
    Files: files.slice(0, 12).join(', ') + (files.length > 12 ? ` and ${files.length - 12} more` : ''),
    Commands: commands.map((command) => oneLine(command, 120)).join('; '),
    Error: oneLine(clip(solution.error ?? '', 400), 400),
  };
  await saveMemory(
    project,
    {
      kind: 'solution',
      identity: JSON.stringify([terms(solution.description), files]),
      title: oneLine(title, 300),
      body: Object.entries(facts)
        .flatMap(([label, text]) => (text ? `- ${label}: ${text}` : []))
        .join('\n'),
    },
    solution.helped,
  );
}
