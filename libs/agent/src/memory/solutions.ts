import { clip, oneLine } from '../clip.js';
import { findMemories } from './library.js';
import { type MemoryScope, saveMemory } from './store.js';
import { terms } from './terms.js';

const RECALLED = 3;
const CHANGED_LINES = 10;

export interface Solution {
  readonly description: string;
  readonly files: readonly string[];
  readonly commands: readonly string[];
  /** What failed on the way, if anything did. */
  readonly error?: string;
  readonly fix: string;
  /** The change as a unified diff. A closing message often says no more than "Done". */
  readonly patch?: string;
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
  const entries = found.map(({ title, body }) => `### ${oneLine(title, 160)}\n\n${clip(body, 800)}`.trim());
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
  const lines = Object.entries(facts).flatMap(([label, text]) => (text ? `- ${label}: ${text}` : []));
  await saveMemory(
    project,
    {
      kind: 'solution',
      identity: JSON.stringify([terms(solution.description), files]),
      title: oneLine(title, 300),
      body: [...lines, ...changedLines(solution.patch ?? '')].join('\n'),
    },
    solution.helped,
  );
}

/** A short change as a code block. The first lines of a long one would say nothing. */
function changedLines(patch: string): string[] {
  const lines = patch.match(/^(?!\+\+\+ |--- )[+-].*\S/gm) ?? [];
  if (lines.length === 0 || lines.length > CHANGED_LINES) return [];
  return ['', '```diff', ...lines.map((line) => oneLine(line, 120)), '```'];
}
