import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { lexer, type Tokens } from 'marked';
import { clip } from '../clip.js';
import { filesNamed } from '../context/opening.js';
import { inside } from '../tools/project.js';
import type { Bench } from './bench.js';

const TRIES = 3;
/** The longer a file, the likelier a model is to leave out part of it that no test misses. */
const LARGEST = 3000;
const NOT_SOURCE = /(^|[/._-])(tests?|specs?)([/._-]|$)|\.(json|lock|md|txt|toml|ya?ml)$|(^|\/)(\.|[^.]+$)/i;

/**
 * The last resort with a model that calls no tools: it is asked for one short file whole, outside the conversation.
 * Only a text that turns the failing check green is kept. Returns the path of that file.
 */
export async function rewriteOneFile(bench: Bench, task: string): Promise<string | undefined> {
  const { folder, tree, verifier } = bench;
  const failure = await verifier.failure();
  if (!failure) return undefined;
  const paths = suspects(bench, task, failure);
  for (let tries = 0; tries < TRIES; tries++) {
    const path = paths[tries % paths.length];
    if (!path) break;
    const file = inside(folder, path);
    const old = existsSync(file) ? readFileSync(file) : undefined;
    if (old && !isUtf8(old)) continue;
    const request = [
      old && `${path}:\n\`\`\`\n${old.toString().trimEnd()}\n\`\`\``,
      // Each try is worded differently, or the model would give the same answer.
      tries > 0 && clip(failure, 600),
      tries > 1 && 'The code is wrong as it is, and must change.',
      `${task}\nReply with the whole new ${path} in one code block.`,
    ];
    const code = firstCodeBlock(await bench.askAside(request.filter(Boolean).join('\n\n')));
    if (!code || code === old?.toString().trimEnd() || code.length < (old?.length ?? 0) / 2) continue;

    await bench.run({ name: 'write_file', args: JSON.stringify({ path, content: `${code}\n` }) });
    if (!(await verifier.failure())) return path;
    if (old) writeFileSync(file, old);
    else rmSync(file, { force: true });
    await tree.look();
  }
  return undefined;
}

/** The files that the task names or asks for, else those in the failure, else all of a tiny project's. Never a test. */
function suspects({ folder, tree }: Bench, task: string, failure: string): string[] {
  const sources = tree.files.filter((path) => !NOT_SOURCE.test(path));
  const created = /\bcreate (\w[\w-]*(?:\/[\w-]+)*\.\w+)/i.exec(task)?.[1];
  const lists = [
    created && !NOT_SOURCE.test(created) ? [created] : [],
    filesNamed(sources, task),
    filesNamed(sources, failure),
    sources.length <= TRIES ? sources : [],
  ];
  return (lists.find((list) => list.length > 0) ?? []).filter(
    (path) => (statSync(inside(folder, path), { throwIfNoEntry: false })?.size ?? 0) <= LARGEST,
  );
}

/** A block that was never closed was cut off. */
function firstCodeBlock(markdown: string): string | undefined {
  const block = lexer(markdown).find((token): token is Tokens.Code => token.type === 'code');
  return block && /\n\s*```+\s*$/.test(block.raw) ? block.text : undefined;
}
