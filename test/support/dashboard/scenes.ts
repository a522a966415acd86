// What the showcase's scripted agent does for each task: a shell script that prints events and writes files.
import { quote } from 'shlex';

const emit = (event: object) => `printf '%s\\n' ${quote(JSON.stringify(event))}`;
const say = (text: string) => emit({ type: 'text', text });
const lemming = (command: string, ...args: string[]) =>
  `lemming ${command} ${args.map(quote).join(' ')} >/dev/null`;
const note = (text: string) => lemming('progress $ID', text);

function tool(name: string, input: object, output: string, failed = false): string {
  const call = emit({ type: 'tool-call', id: name, name, input: JSON.stringify(input) });
  const result = emit({ type: 'tool-result', id: name, output, failed });
  // A command takes its time to run. Any other call takes its time to be thought of.
  return name === 'Bash' ? `${call}; sleep $PACE; ${result}` : `sleep $PACE; ${call}; ${result}`;
}

const read = (path: string) => tool('Read', { file_path: path }, FILES[path] ?? '');
const write = (path: string, content: string) =>
  `printf %s ${quote(content)} > ${path}; ${tool('Write', { file_path: path, content }, `Wrote ${path}`)}`;
const spend = (input: number) =>
  emit({
    type: 'usage',
    usage: { input, output: Math.round(input / 30), cached: Math.round(input * 0.7), cost: input / 400_000 },
  });
const finish = (tokens: number, text: string) =>
  [spend(tokens), lemming('complete $ID'), emit({ type: 'final', text })].join('\n');

const STORE = `/** Links by slug, kept in memory. */
export class Store {
  #links = new Map();

  add(slug, url) {
    this.#links.set(slug, { url, visits: 0 });
    return slug;
  }

  resolve(slug) {
    const link = this.#links.get(slug);
    return link?.url;
  }
}
`;

const EXPIRING_STORE = `const DAY = 24 * 60 * 60 * 1000;\n\n${STORE}`
  .replace('add(slug, url) {', 'add(slug, url, { days = 30 } = {}) {')
  .replace('visits: 0 }', 'visits: 0, expires: Date.now() + days * DAY }')
  .replace(
    '    return link?.url;',
    '    if (!link || link.expires <= Date.now()) return undefined;\n    return link.url;',
  );

const test = (name: string, from: string, title: string, body: string) =>
  `import assert from 'node:assert/strict';\nimport test from 'node:test';\nimport { ${name} } from '../src/${from}.js';\n\ntest('${title}', () => {\n  ${body}\n});\n`;

export const FILES: Record<string, string> = {
  'README.md': '# Shortener\n\nA small link shortener with no dependencies.\n',
  'package.json':
    '{\n  "name": "shortener",\n  "type": "module",\n  "scripts": { "test": "node --test" }\n}\n',
  'src/store.js': STORE,
  'test/store.test.js': test(
    'Store',
    'store',
    'resolves a link',
    "const store = new Store();\n  assert.equal(store.resolve(store.add('a', '/docs')), '/docs');",
  ),
};

const isWebAddress = (body: string) =>
  write('src/address.js', `export function isWebAddress(text) {\n  return ${body};\n}\n`);

const SCENES: Record<string, string[]> = {
  slugs: [
    read('src/store.js'),
    write(
      'src/slug.js',
      "import { randomBytes } from 'node:crypto';\n\nexport const newSlug = () => randomBytes(6).toString('base64url');\n",
    ),
    note('Slugs are 8 characters of base64url.'),
    finish(118_000, 'Added `newSlug()`.'),
  ],
  validate: [
    'if [ ! -e src/address.js ]; then',
    say('I will check the scheme before a link is stored, and start with a test.'),
    write(
      'test/address.test.js',
      test(
        'isWebAddress',
        'address',
        'takes only web addresses',
        "assert.equal(isWebAddress('HTTPS://example.com'), true);\n  assert.equal(isWebAddress('ftp://example.com'), false);",
      ),
    ),
    isWebAddress("text.startsWith('http')"),
    finish(96_000, 'Addresses must now start with `http`.'),
    'else',
    say(
      'The check failed on `HTTPS://example.com`: a scheme is not case-sensitive. Parsing the address handles that.',
    ),
    tool(
      'Bash',
      { command: 'node --test test/address.test.js' },
      '\u001b[31m✖ takes only web addresses\u001b[0m\n  false !== true',
      true,
    ),
    isWebAddress("URL.canParse(text) && ['http:', 'https:'].includes(new URL(text).protocol)"),
    tool(
      'Bash',
      { command: 'node --test' },
      '\u001b[32m✔ takes only web addresses\n✔ resolves a link\u001b[0m',
    ),
    note('Schemes are compared after parsing, so letter case does not matter.'),
    finish(74_000, 'Addresses are parsed with `URL`, and only `http:` and `https:` pass.'),
    'fi',
  ],
  expiry: [
    say('I will look at how links are stored and resolved.'),
    read('src/store.js'),
    tool('Grep', { pattern: 'resolve\\(' }, 'src/store.js:10\ntest/store.test.js:7'),
    say(
      'Every lookup goes through `resolve()`, so one comparison there is enough:\n\n1. Store an `expires` time with each link.\n2. Treat a link past that time as missing.',
    ),
    write('src/store.js', EXPIRING_STORE),
    write(
      'test/expiry.test.js',
      test(
        'Store',
        'store',
        'forgets an expired link',
        "const store = new Store();\n  assert.equal(store.resolve(store.add('a', '/docs', { days: 0 })), undefined);",
      ),
    ),
    tool(
      'Bash',
      { command: 'node --test' },
      '\u001b[32m✔ forgets an expired link\n✔ resolves a link\u001b[0m',
    ),
    note('`add()` takes `{ days }`, 30 by default.'),
    finish(
      204_000,
      'Links now expire after **30 days** unless `add()` is given another lifetime. A new test covers an expired link.',
    ),
  ],
  health: [
    write('src/health.js', "export const health = () => ({ status: 'ok' });\n"),
    finish(41_000, 'Added the health route.'),
  ],
  limits: [
    read('src/store.js'),
    spend(38_000),
    lemming(
      'ask',
      'Should the limit count per **API key** or per **IP address**? Anonymous callers have no key.',
    ),
  ],
  postgres: [
    read('package.json'),
    spend(57_000),
    lemming('fail $ID', 'The tests need a database, and DATABASE_URL is not set in the sandbox.'),
  ],
  visits: [
    say('The store already has a `visits` field, but nothing counts.'),
    read('src/store.js'),
    spend(63_000),
    note('Counting in resolve(); the daily buckets are next.'),
    emit({ type: 'tool-call', id: 'last', name: 'Bash', input: '{"command":"node --test"}' }),
    'sleep 3000',
  ],
};

/** `pace` is the seconds that a tool call takes. */
export const agentScript = (pace: number) =>
  [
    `ID=$LEMMING_PARENT_TASK_ID; PACE=${pace}`,
    'case $ID in',
    ...Object.entries(SCENES).map(([id, lines]) => `${id})\n${lines.join('\n')}\n;;`),
    'esac',
  ].join('\n');
