import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliProject, LEMMING, startProgram } from '../support/cli.js';
import { scratch, writeFiles } from '../support/scratch.js';

const TWO = 'tasks:\n- id: abc1\n  description: First\n- id: abd2\n  description: Second\n';
const withTasks = (text = TWO) => cliProject({ folder: scratch({ 'tasks.yml': text }) });

describe('the roadmap commands', () => {
  it('keep the roadmap out of the folder until `init`, which brings it along', async () => {
    const { ok, status, folder } = cliProject({ folder: scratch() });
    const id = await ok('add', '  Write the parser ');
    await ok('brief', id, 'All the details');
    expect(id).toMatch(/^[\da-f]{8}$/);
    expect(existsSync(join(folder, 'tasks.yml'))).toBe(false);

    await ok('init');

    expect(readFileSync(join(folder, 'tasks.yml'), 'utf8')).toContain('Write the parser');
    expect(await status()).toMatchObject({
      context: '',
      tasks: [{ id, description: 'Write the parser', status: 'pending' }],
    });
    expect(await ok('brief', id)).toBe('All the details');
  });

  it('add, edit, move and delete tasks by prefix', async () => {
    const { ok, status, task } = withTasks();
    const id = await ok(
      'add',
      'Third',
      '--index',
      '1',
      '--needs',
      'abc',
      '--runner',
      'codex',
      '--model',
      'm',
    );
    expect(await task(id)).toMatchObject({ index: 1, needs: ['abc1'], runner: 'codex', model: 'm' });

    expect(await ok('edit', id, '--runner', '', '--in-order', '--index', '-1')).toBe(`Task ${id} updated.`);
    expect(Object.keys(await task(id))).toEqual(expect.not.arrayContaining(['runner']));
    await ok('complete', 'abc');
    await ok('fail', 'abd', 'No way');
    expect(await ok('status')).toMatch(
      /\[x] \(abc1\) First \[unchecked]\n\[!] \(abd2\) Second\n +No way\n\[ ] /,
    );

    await ok('delete', '--completed');
    expect((await status()).tasks).toMatchObject([{ id, status: 'pending' }]);
  });

  it('take notes that look like flags, and files as people save them', async () => {
    const { ok, start, folder, task } = withTasks();
    writeFiles(folder, { 'note.md': '\ufeffOne\r\nTwo\r\n' });
    await ok('progress', 'abc', '-v is broken');
    await ok('progress', 'add', 'abc', '-f', 'note.md');
    await start(['progress', 'abc', '-f', '-'], { input: 'From stdin' }).ended;
    await ok('progress', 'edit', 'abc', '2', '- a list item');
    expect((await task('abc')).progress).toEqual(['-v is broken', 'One\nTwo', '- a list item']);

    await ok('progress', 'delete', 'abc', '1');
    expect(await ok('progress', 'list', 'abc')).toBe('[0] -v is broken\n[1] - a list item');
  });

  it('find the roadmap by -C and --tasks-file, before or after the command', async () => {
    const other = withTasks();
    const { ok } = cliProject({ folder: scratch() });
    expect(await ok('-C', other.folder, 'status', '--brief')).toContain('[ ] (abc1)\n');
    expect(await ok('status', 'abd', '--tasks-file', join(other.folder, 'tasks.yml'))).toContain(
      'Description: Second',
    );
  });

  it('never print a terminal escape', async () => {
    const { ok } = withTasks();
    const hostile = 'Hello\u001b[2J\u001b]0;title\u0007\u009b31m\r world';
    await ok('progress', 'abc', hostile);
    await ok('edit', 'abc', '--description', hostile);

    for (const shown of [await ok('status'), await ok('status', 'abc')])
      expect(shown).toContain('Hello world');
    const json = await ok('status', 'abc', '--json');
    expect(json).not.toMatch(/[^\P{Cc}\n]/u);
    expect(JSON.parse(json).progress).toEqual([hostile]);
  });

  it('stay quiet when the reader leaves early', async () => {
    const many = Array.from(
      { length: 1500 },
      (_, index) => `- {id: t${index}, description: ${'word '.repeat(30)}}\n`,
    );
    const { folder, env } = withTasks(`tasks:\n${many.join('')}`);
    const line = '"$0" "$1" status | head -n 1';
    const { ended } = startProgram(['sh', '-c', line, process.execPath, LEMMING], { cwd: folder, env });
    expect(await ended).toEqual({ code: 0, stdout: 'Loop Status: Idle\n', stderr: '' });
  });

  it('add to and take from the allowed hosts, keeping comments', async () => {
    const { ok, home } = withTasks();
    writeFiles(home, { 'config.yml': '# Mine\r\nAllow_Hosts: a.example\r\n' });
    await ok('allow', 'B.example:8443', '*.c.example');
    await ok('allow', '--remove', 'a.example');
    expect(readFileSync(join(home, 'config.yml'), 'utf8')).toBe(
      '# Mine\nAllow_Hosts:\n  - b.example:8443\n  - "*.c.example"\n',
    );
  });

  it('complete commands, flags and task ids for a shell', async () => {
    const { ok } = withTasks();
    expect(await ok('completion', 'bash')).toContain('lemming completion complete --');
    expect(await ok('completion', 'complete', '--', 'sup')).toMatch(/^supersede\t/);
    expect(await ok('completion', 'complete', '--', 'run', '--sandbox', '')).toMatch(/^docker\s+none/);
    expect(await ok('completion', 'complete', '--', 'cancel', 'abd')).toMatch(/^abd2\tSecond/);
  });
});

describe('bad input', () => {
  const { run, folder } = withTasks();
  writeFiles(folder, { 'utf16.txt': Buffer.from('\ufeffText', 'utf16le') });

  it.each([
    [['status', 'zzz'], 1, /not found.*lemming status/],
    [['progress', 'ab', 'text'], 1, /ambiguous/],
    [['progress', '', 'text'], 1, /id is empty/],
    [['add', ' '], 1, /empty/],
    [['add', '-f', 'missing.md'], 1, /no file missing\.md/],
    [['add', '-f', 'utf16.txt'], 1, /Save it as UTF-8/],
    [['add', 'Task', '--index', '9'], 1, /out of range/],
    [['config', 'set', 'time_limit', 'banana'], 1, /time_limit/],
    [['hooks', 'enable', 'lint'], 1, /no hook "lint"/],
    [['-C', 'missing', 'status'], 1, /Cannot enter/],
    [['logs'], 1, /no log yet/],
    [['ask', 'Why?'], 1, /Only an agent/],
    [['allow', 'https://example.com/'], 1, /not a host/],
    [['status', '--jsno'], 2, /Unknown option '--jsno'.*--json.*lemming status --help/],
    [['stauts'], 2, /Unknown command.*status/],
    [['stauts', '--help'], 2, /Unknown command/],
    [['add', 'Fix', 'the', 'bug'], 2, /in quotes/],
    [['config', 'set', 'hooks', 'lint'], 1, /no hook "lint"/],
    [['config', 'set', 'runner', 'tool "open'], 1, /quot/],
    [['add', 'Task', '--hooks', 'roadmap'], 1, /no review hook "roadmap"/],
    [['exec', 'Task', '--time-limit', 'soon'], 1, /not a duration/],
    [['edit', 'abc'], 2, /Say what to change/],
    [['delete'], 2, /one of a task id/],
    [['run', '--retries', 'many'], 2, /whole number/],
    [['run', 'stray'], 2, /after --/],
  ])('%j gives one line and exit code %d, and leaves the file alone', async (args, code, message) => {
    const ended = await run(...args);

    expect(ended).toEqual({ code, stdout: '', stderr: expect.stringMatching(/^Error: [^\n]+\n$/) });
    expect(ended.stderr).toMatch(message);
    expect(readFileSync(join(folder, 'tasks.yml'), 'utf8')).toBe(TWO);
  });
});

describe('a project that a containerized server owns', () => {
  const marked = (url: string) =>
    scratch({
      'tasks.yml': TWO,
      '.lemming/server/marker.json': JSON.stringify({ version: 1, project: 'shop', url }),
    });

  it('is refused without a token, and never sends one off this machine', async () => {
    const cases = [
      cliProject({ folder: marked('http://127.0.0.1:8999') }),
      cliProject({ folder: marked('unix://elsewhere.invalid'), env: { LEMMING_TOKEN: 'made-up' } }),
    ];
    for (const { run, folder } of cases) {
      expect(await run('add', 'Third')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('owns this project. Set LEMMING_URL'),
      });
      expect(readFileSync(join(folder, 'tasks.yml'), 'utf8')).toBe(TWO);
    }
  });
});
