import type { Brief } from '@lemming/runners/local/brief.js';
import { clip, oneLine } from '../clip.js';
import { EFFORTS } from '../loop/effort.js';
import type { Gauge } from '../model/gauge.js';
import { readFile } from '../tools/files.js';
import { listing } from '../tools/project.js';
import { runTool, type ToolContext } from '../tools/tool.js';
import { condenseRules } from './rules.js';

/** The one system message. Nothing in it changes during a task, so the server can keep it cached. */
export function systemPrompt({ check, effort, rules, skills }: Brief, gauge: Gauge): string {
  const room = Math.min(gauge.characters(0.12), 12_000);
  const skillLines = skills.map(({ name, description }) => `- ${name}: ${oneLine(description, 120)}`);
  return [
    [
      'You are a coding agent in a project folder. Nobody can answer you while you work.',
      'Make changes with the tools: code in a reply changes nothing. Read a file before you edit it.',
      check && `Your work is checked with \`${check}\`. Fix the code; never weaken a test.`,
      'When you are done, or have the answer to a question, say so briefly without calling a tool.',
      EFFORTS[effort].hint,
    ]
      .filter(Boolean)
      .join('\n'),
    rules &&
      `Rules of this project:\n${rules.text.length <= room ? rules.text : `${condenseRules(rules.text, room)}\n(Condensed from ${rules.name}.)`}`,
    skills.length > 0 &&
      `Skills, to read with load_skill when one fits:\n${listing(skillLines, 40, room / 2, 'load_skill names all.')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The prompt, with the skills that it names as `/name`. */
export function taskText({ skills, task }: Brief, prompt: string, gauge: Gauge): string {
  const words = (task ?? prompt).toLowerCase().split(/\s+/);
  const named = skills.filter(({ name }) => words.includes(`/${name}`));
  const texts = named.map(({ name, body }) => `The skill /${name}:\n${body}`);
  const [text, room] = [[prompt.trim(), ...texts].join('\n\n'), gauge.characters(0.35)];
  if (text.length <= room) return text;
  return `${clip(text, room)}\n\n[These instructions are cut to fit. Read the rest with bash: they are in the file $LEMMING_PROMPT_FILE.]`;
}

/** The files that a text mentions: by their path, a longer one, or their name alone. */
export function filesNamed(files: readonly string[], text: string): string[] {
  const words = new Set(
    text
      .match(/[\w./-]{0,300}\w/g)
      ?.flatMap((word) => word.split('/').map((_, index, parts) => parts.slice(index).join('/'))),
  );
  const bare = new Set(text.match(/(?<![\w./-])[\w.-]*\w/g));
  return files.filter((file) => words.has(file) || bare.has(file.replace(/.*\//, '')));
}

/** What a first look would find: the files, and the text of those that are named. It saves a small model its weakest steps. */
export async function firstLook(
  files: readonly string[],
  mentions: string,
  context: ToolContext,
): Promise<string> {
  const shallowFirst = files.toSorted((a, b) => a.split('/').length - b.split('/').length);
  const named = filesNamed(shallowFirst, mentions).slice(0, 3);
  const parts = [
    `Files in the project:\n${listing(shallowFirst, 40, context.limit / 3, 'Use glob.') || '(none)'}`,
  ];
  for (const path of named) {
    const call = { name: readFile.name, args: JSON.stringify({ path }) };
    const { output, failed } = await runTool([readFile], call, {
      ...context,
      limit: context.limit / named.length,
    });
    if (!failed) parts.push(`${path} now holds:\n\`\`\`\n${output}\n\`\`\``);
  }
  return parts.join('\n\n');
}
