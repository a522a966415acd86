// Stands in for a coding agent: it writes prepared files, and reports through `lemming` as an agent would.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const testOf = (module, name, title, ...assertions) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${name} } from './${module}.js';

test('${title}', () => {
${assertions.map((assertion) => `  assert.equal(${assertion});\n`).join('')}});
`;

const SCRIPTS = {
  // The first try has a bug and claims success anyway, to show the check sending it back.
  words: () =>
    existsSync('words.js')
      ? {
          note: 'An empty text counted as one word. Words are now matched instead of split.',
          files: { 'words.js': 'export const countWords = (text) => text.match(/\\S+/g)?.length ?? 0;\n' },
        }
      : {
          note: 'Added countWords. All tests should pass.',
          files: {
            'words.js': "export const countWords = (text) => text.split(' ').length;\n",
            'words.test.js': testOf(
              'words',
              'countWords',
              'counts words',
              "countWords('a b c'), 3",
              "countWords(''), 0",
            ),
          },
        },
  sentences: () => ({
    note: 'Added countSentences. A run of marks, such as "?!", ends one sentence.',
    files: {
      'sentences.js': 'export const countSentences = (text) => text.match(/[.?!]+(\\s|$)/g)?.length ?? 0;\n',
      'sentences.test.js': testOf(
        'sentences',
        'countSentences',
        'counts sentences',
        "countSentences('It is 3.5. Really?!'), 2",
      ),
    },
  }),
  minutes: () => ({
    note: 'Added readingMinutes, at 200 words a minute, rounded up.',
    files: {
      'minutes.js': `import { countWords } from './words.js';

export const readingMinutes = (text) => Math.ceil(countWords(text) / 200);
`,
      'minutes.test.js': testOf(
        'minutes',
        'readingMinutes',
        'rounds up',
        "readingMinutes('word '.repeat(201)), 2",
      ),
    },
  }),
  summary: () => ({
    note: 'Added summarize, which joins the four counts.',
    files: {
      'summary.js': `import { countLines } from './lines.js';
import { readingMinutes } from './minutes.js';
import { countSentences } from './sentences.js';
import { countWords } from './words.js';

export const summarize = (text) =>
  \`\${countLines(text)} lines, \${countSentences(text)} sentences, \${countWords(text)} words, \${readingMinutes(text)} min\`;
`,
      'summary.test.js': testOf(
        'summary',
        'summarize',
        'joins the counts',
        "summarize('One two.\\nThree.\\n'), '2 lines, 2 sentences, 3 words, 1 min'",
      ),
    },
  }),
};

const id = process.env.LEMMING_PARENT_TASK_ID;
const emit = (event) => console.log(JSON.stringify(event));
const lemming = (...args) => execFileSync('lemming', args);

emit({ type: 'text', text: 'This is a scripted runner, not a model.' });
if (Object.hasOwn(SCRIPTS, id)) {
  const { note, files } = SCRIPTS[id]();
  for (const [path, content] of Object.entries(files)) {
    emit({ type: 'tool-call', id: path, name: 'write_file', input: path });
    // Long enough for a person to follow.
    await sleep(400);
    writeFileSync(path, content);
    emit({ type: 'tool-result', id: path, output: content, failed: false });
  }
  lemming('progress', id, note);
  lemming('complete', id);
  emit({ type: 'final', text: note });
} else {
  lemming('fail', id, 'The scripted runner knows only the tasks of the demo. Set a real runner.');
}
