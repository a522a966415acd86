import { join, resolve } from 'node:path';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { readText } from '@lemming/base/files.js';
import type { Operator } from '@lemming/base/operator.js';
import { readInside } from '@lemming/base/read-inside.js';
import { readLemaConfig } from './lema-config.js';
import { namesIn } from './names-in.js';

export const skillSchema = z.object({
  name: z.string(),
  description: z.string(),
  body: z.string(),
  scope: z.enum(['project', 'global']),
  file: z.string(),
});

export type Skill = z.infer<typeof skillSchema>;

/** Where new skills of a scope are written. */
export function skillFolder(scope: Skill['scope'], folder: string, operator: Operator): string {
  return scope === 'project' ? join(folder, '.lemming', 'skills') : join(operator.home, 'skills');
}

/** A name that can follow a slash. */
export function skillName(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.join('-').slice(0, 40).replace(/-$/, '');
}

/** Every `NAME/SKILL.md`, ours and lema's. Of two with one name, the project's wins. */
export function readSkills(folder: string, operator: Operator): Skill[] {
  const { HOME } = operator.env;
  const places = {
    global: [...(HOME ? [join(HOME, '.lema', 'skills')] : []), skillFolder('global', folder, operator)],
    project: [
      resolve(folder, readLemaConfig(folder).stateDir, 'skills'),
      skillFolder('project', folder, operator),
    ],
  };
  const skills = new Map<string, Skill>();
  for (const scope of ['global', 'project'] as const) {
    for (const place of places[scope]) {
      for (const entry of namesIn(place)) {
        const name = namesIn(join(place, entry)).find((each) => /^skill\.md$/i.test(each));
        if (!name) continue;
        const file = join(place, entry, name);
        const text = scope === 'project' ? readInside(folder, file, 256 * 1024) : readText(file);
        const skill = parseSkill(text ?? '', entry);
        if (skill.name && skill.body) skills.set(skill.name, { ...skill, scope, file });
      }
    }
  }
  return [...skills.values()].sort((a, b) => a.name.localeCompare(b.name));
}

function parseSkill(text: string, folderName: string): Pick<Skill, 'name' | 'description' | 'body'> {
  const [, header = '', body = ''] =
    /^(?:---[ \t]*\n(.*?)^---[ \t]*$)?(.*)/ms.exec(text.replaceAll(/\r\n?/g, '\n').trim()) ?? [];
  const fields = readHeader(header);
  return {
    name: skillName(fields.get('name') || folderName),
    description: (fields.get('description') || body.trim().replace(/^#+ |\n.*/gs, '')).replaceAll(
      /\s+/g,
      ' ',
    ),
    body: body.trim(),
  };
}

/** lema writes values bare, so one with a colon in it is not YAML. Such a header is read line by line. */
function readHeader(header: string): Map<string, string> {
  let pairs: [string, unknown][];
  try {
    pairs = Object.entries(
      z.record(z.string(), z.unknown()).parse(parseYaml(header, { schema: 'failsafe' })),
    );
  } catch {
    pairs = [...header.matchAll(/^(\w+):(.*)$/gm)].map(([, key = '', value]) => [key, value]);
  }
  return new Map(
    pairs.map(([key, value]) => [key.toLowerCase(), typeof value === 'string' ? value.trim() : '']),
  );
}
