import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BROKEN, localProject, MEND, MENDED } from '../support/local-project.js';
import { call, type Step } from '../support/local-server.js';
import { describeWith } from '../support/needs.js';
import { git } from '../support/scratch.js';
import { openTerminal } from '../support/terminal.js';

/** Sends the start of a reply, and never the rest. */
const unfinished =
  (content: string): Step =>
  (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`);
  };

describeWith(['tmux'], 'lemming chat in a terminal', () => {
  async function chat(...setup: Parameters<typeof localProject>) {
    const project = await localProject(...setup);
    const terminal = openTerminal(project, 'chat');
    await terminal.shows(/0 tok\/s/);
    const enter = (line: string, answer: RegExp) => {
      terminal.type(line);
      terminal.press('Enter');
      return terminal.shows(answer);
    };
    return { ...project, ...terminal, enter };
  }

  it('previews tools, applies a checked turn uncommitted, and carries the conversation over', async () => {
    const session = await chat([MEND, 'I fixed **add**.\u001B]2;hijacked\u0007', 'The operator.']);
    const screen = await session.enter('Fix the failing tests', /Changed 1 file, uncommitted \(verified\)/);
    expect(screen).toMatch(/✗ check npm test\n.*add is wrong[^]*● edit_file math.js\n.*- a - b\n.*\+ a \+ b/);
    expect(screen.match(/I fixed add\./g)).toHaveLength(1);
    expect(screen).toMatch(/small-coder · [\d.]+K? in, 40 out · [\d.]+ tok\/s · context \d+% of 8192/);
    expect(session.title()).not.toContain('hijacked');
    expect(session.read('math.js')).toBe(MENDED);
    expect(git(session.folder, 'status', '--short')).toBe('M math.js');

    await session.enter('What was wrong?', /The operator\./);
    expect(session.model.requests[2]?.text).toMatch(/Fix the failing tests.*I fixed.*What was wrong\?/s);
    await session.enter('/compact the operator', /Compacted from/);
    expect(session.model.summaries[0]?.last).toMatch(/the operator$/);
    await session.enter('/exit', /exit code 0/);
  });

  it('streams a reply, cancels on Esc, and takes the next turn', async () => {
    const session = await chat([MEND, unfinished('So far so good'), 'Still here.'], { server: { slots: 1 } });
    await session.enter('Fix the failing tests', /So far so good\n.*Esc cancels/);
    session.press('Escape');
    await session.shows(/Cancelled\.\nYour files are unchanged/);
    expect(session.read('math.js')).toBe(BROKEN);

    session.paste('Are you\nthere?');
    await session.shows(/› Are you↵there\?/);
    session.press('Enter');
    await session.shows(/Still here\./);
    expect(session.model.requests[2]?.text).toMatch(/were not applied.*Are you\nthere\?/s);
    session.press('C-d');
    await session.shows(/exit code 0/);
  });

  it('completes commands, offers pickers, keeps a history and clears the screen', async () => {
    const session = await chat([], { server: { flavour: 'LM Studio', models: ['large', 'small'] } });
    session.type('/ef');
    await session.shows(/▸ \/effort +How hard/);
    session.press('Tab', 'Enter');
    await session.shows(/▸ low/);
    session.press('Down', 'Down', 'Enter');
    await session.shows(/Effort: high\.[^]*small · high/);

    await session.enter('/models', /▸ large/);
    session.press('Enter');
    await session.shows(/Model: large[^]*large · high/);
    expect(readFileSync(join(session.home, 'config.yml'), 'utf8')).toBe('local_model: large\n');

    await session.enter('/clear', /^\s*›\s*\nlarge/);
    session.press('Up', 'Up');
    await session.shows(/› \/models/);
    session.press('C-c', 'C-c');
    await session.shows(/exit code 0/);
  });
});

describe('lemming chat on a pipe', () => {
  it('has the rest of the commands', async () => {
    const skill = { name: 'Cut release', description: 'For a release', instructions: '1. Tag it.' };
    const project = await localProject(
      [call('read_file', { path: 'notes.txt' }), JSON.stringify(skill), 'Tagged.'],
      { env: { LEMMING_WEB: undefined } },
    );
    const lines = {
      '/help': /\/skill new "<prompt>"/,
      '/ping': /Tool calls +work/,
      '/remember The tests need TZ=UTC': /Remembered as/,
      '/memory tests': /note +The tests need TZ=UTC/,
      '/settings web off': /web +off/,
      '/skill new "how to cut a release"': /Use it as \/cut-release/,
      '/skills': /\/cut-release +project +For a release/,
      '/cut-release what comes first?': /Tagged\./,
    };
    const input = `${Object.keys(lines).join('\r\n')}\r\n`;
    const { code, stdout, stderr } = await project.start(['chat'], { input }).ended;
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    const answers = Object.values(lines).map(({ source }) => source);
    expect(stdout).toMatch(new RegExp(answers.join('.*'), 's'));
    expect(project.model.requests[2]?.last).toContain('1. Tag it.');
    expect(JSON.stringify(project.model.requests[2]?.body)).not.toContain('web_search');
  });

  it('says that no file changed, whatever the model claims', async () => {
    const project = await localProject(['Erledigt.']);
    expect(await project.start(['chat'], { input: 'Repariere die Tests\n' }).ended).toMatchObject({
      stdout: 'Erledigt.\n',
      stderr: 'No file changed.\n',
    });
  });

  it('names a wrong command, goes on, and exits with 1', async () => {
    const project = await localProject([]);
    expect(await project.start(['chat'], { input: '/nope\n/effort max\n/effort LOW\n' }).ended).toEqual({
      code: 1,
      stdout: 'Effort: low.\n',
      stderr: expect.stringMatching(/no command or skill \/nope.*\n.*no effort "max"/),
    });
  });
});
