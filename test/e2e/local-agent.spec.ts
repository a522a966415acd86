import { GOOD_RUNNER } from '../support/cli.js';
import { removeLeftovers } from '../support/engine.js';
import { BROKEN, FAILING, localProject, MEND, MENDED } from '../support/local-project.js';
import { call, startLocalServer } from '../support/local-server.js';
import { serveOnLoopback } from '../support/loopback.js';
import { describeWith } from '../support/needs.js';
import { beforeRemoval, git, writeFiles } from '../support/scratch.js';

const LOCAL = ['exec', '--runner', 'local'];
const toolsOf = ({ body }) => body.tools.map((tool) => tool.function.name);

async function mendsTheTests(sandbox: string) {
  const key = 'made-up-local-key-0451';
  const project = await localProject(
    [call('bash', { command: 'env; echo "place $PWD"' }), 'The tests pass.', MEND, 'I fixed add.'],
    { server: { key }, env: { LEMMING_SANDBOX: sandbox, LEMMING_LOCAL_API_KEY: key } },
  );
  if (sandbox === 'docker') beforeRemoval(() => removeLeftovers(project.home));
  const { code, stdout, stderr } = await project.run(...LOCAL, 'fix the failing tests');
  expect({ code, stdout, stderr }).toEqual({
    code: 0,
    stdout: 'I fixed add.\n',
    stderr: expect.stringContaining('verified'),
  });
  expect(project.read('math.js')).toBe(MENDED);
  expect(git(project.folder, 'log', '--format=%s')).toMatch(/^fix the failing tests\nStart$/i);
  const [, looked, refused] = project.model.requests;
  expect(refused?.last).toMatch(/You are not done.*add is wrong/s);
  expect(looked?.last).not.toContain(key);
  expect(looked?.last).not.toContain(`place ${project.folder}`);
  return looked?.last;
}

describeWith(['docker'], 'exec --runner local in Docker', () => {
  it('goes on until the check passes, lands the change, and never holds the key', async () => {
    expect(await mendsTheTests('docker')).toContain('place /workspace');
  }, 1_800_000);
});

describe('exec --runner local', () => {
  it('goes on until the check passes, and lands the change', async () => {
    await mendsTheTests('none');
  });

  it('exits with 1 and leaves the files alone when the model only claims success', async () => {
    const project = await localProject([
      call('write_file', { path: 'math.js', content: 'junk' }),
      'All tests pass.',
    ]);
    const { code, stdout } = await project.run(...LOCAL, 'fix the failing tests');
    expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringMatching(/^Not done/) });
    expect(project.read('math.js')).toBe(BROKEN);
    expect(await project.ok('memory')).toBe('Nothing found.');
  });

  it('is not done when the model has emptied the test instead', async () => {
    const project = await localProject([call('write_file', { path: 'test.js', content: '' }), 'Fixed.'], {
      files: {
        'package.json': '{"scripts": {"test": "node test.js"}}',
        'test.js': "process.exitCode = require('./math.js').add(1, 2) === 3 ? 0 : 1;",
        'math.js': BROKEN,
      },
    });
    expect(await project.run(...LOCAL, 'fix the failing tests')).toMatchObject({ code: 1 });
    expect(project.read('test.js')).toContain('add(1, 2)');
  });

  it("works through a roadmap with the project's hooks", async () => {
    const project = await localProject([MEND, 'I fixed add.']);
    await project.ok('add', 'Fix the failing tests');
    await project.ok('run', '--runner', 'local');
    expect((await project.status()).tasks).toMatchObject([{ status: 'completed', verdict: 'verified' }]);
  });

  it('is the default runner, and just prints the answer to a question', async () => {
    const project = await localProject(['It subtracts.'], { server: { flavour: 'Ollama', unloaded: true } });
    const answer = await project.ok('exec', '--effort', 'high', 'What does math.js do?');
    expect(answer).toBe('It subtracts.');
    expect(project.model.requests).toMatchObject([
      { body: { think: true }, last: expect.stringContaining('a - b') },
    ]);
    expect(git(project.folder, 'rev-list', '--count', 'HEAD')).toBe('1');
  });

  it("reads lema's settings, rules, skills and memories", async () => {
    const model = await startLocalServer([MEND, 'Done.', call('bash', { command: 'touch doc' }), 'Done.'], {
      flavour: 'LM Studio',
      models: ['wanted', 'other'],
    });
    const config = { baseUrl: model.url, model: 'Wanted', effort: 'low', check: 'ls doc' };
    const project = await localProject([], {
      env: { LEMMING_LOCAL_URL: undefined },
      files: {
        ...FAILING,
        'lema.config.json': `\uFEFF${JSON.stringify(config)}\r\n`,
        '.lema/rules.md': 'Never use tabs.',
        '.lema/skills/sums/SKILL.md':
          '---\r\nname: sums\r\ndescription: Use for: sums\r\n---\r\nCount twice.',
        '.lema/memory/0a1b2c3d.json': JSON.stringify({
          name: 'Fix the addition',
          body: 'It once subtracted.',
        }),
      },
    });
    await project.ok(...LOCAL, '/sums fix the addition');
    expect(model.requests[0]?.body).toMatchObject({ model: 'wanted', max_tokens: 1024 });
    for (const words of ['Never use tabs.', 'sums: Use for: sums', 'Count twice.', 'It once subtracted.'])
      expect(model.requests[0]?.text).toContain(words);
    expect(project.read('doc')).toBe('');
  });
});

describe('the web', () => {
  it("is searched through the gateway, which reaches the operator's SearXNG and no other private address", async () => {
    const visits: string[] = [];
    const inner = await serveOnLoopback((_, response) => response.end(`${visits.push('inner')}`));
    const searxng = await serveOnLoopback((request, response) => {
      visits.push(request.url ?? '');
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ results: [{ title: 'React 19', url: inner.url }] }));
    });
    const project = await localProject(
      [call('web_search', { query: 'react' }), call('web_fetch', { url: inner.url }), 'Nothing to update.'],
      { env: { LEMMING_WEB: 'on', LEMMING_SEARXNG_URL: searxng.url } },
    );
    const { run, tasks } = JSON.parse(await project.ok(...LOCAL, '--json', 'What changed in React?'));
    expect(project.model.requests[1]?.last).toContain('React 19');
    expect(project.model.requests[2]?.last).toContain('not a public one');
    expect(visits).toEqual(['/search?q=react&format=json']);
    expect(await project.ok('--run', run.id, 'logs', tasks[0].id)).toContain(`${searxng.url}/search?q=react`);
  });

  it('is not offered when the network is none', async () => {
    const project = await localProject(['No.'], { env: { LEMMING_WEB: 'on' } });
    await project.ok(...LOCAL, '--network', 'none', 'Is it online?');
    expect(project.model.requests.map(toolsOf)).toEqual([
      ['read_file', 'write_file', 'edit_file', 'grep', 'glob', 'list_dir', 'bash'],
    ]);
  });
});

describe('memory', () => {
  it('keeps what solved a task, recalls it for a like one, and counts that it helped', async () => {
    const project = await localProject([
      call('bash', { command: 'npm test' }),
      MEND,
      'The operator was wrong.',
      call('write_file', { path: 'more.js', content: '// more\n' }),
      'Done.',
    ]);
    await project.ok(...LOCAL, 'Fix the addition in math.js\nIt gives -1.');
    expect(await project.ok('memory', '-v')).toMatch(
      /^\(\w+\) Fix the addition in math\.js\n.*gives -1.*Fix: The operator was wrong.*Files: math\.js.*Commands: npm test.*add is wrong/s,
    );
    await project.ok(...LOCAL, 'Add a comment on addition beside math.js');
    expect(project.model.requests[3]?.last).toMatch(/From memory.*The operator was wrong/s);
    expect(await project.ok('memory')).toMatch(/^\w+ +solution +helped 1 +Fix the addition.*\n.*helped 0/);
  });

  it('learns from any runner, and shows solutions beside the skills', async () => {
    const project = await localProject([]);
    writeFiles(project.home, { 'skills/release/SKILL.md': '# Cut a release\n\nTag it.' });
    await project.ok('exec', '--runner', GOOD_RUNNER, '--check', 'ls *.txt', 'Write a note');
    expect(await project.ok('skills')).toMatch(
      /^skill +release +Cut a release\nsolution +\w+ +Write a note$/,
    );
  });

  it('adds a note once, finds it and deletes it', async () => {
    const { ok, run } = await localProject([]);
    const id = await ok('memory', 'add', 'The tests need TZ=UTC');
    expect(await ok('memory', 'add', 'the tests  need tz=utc ')).toBe(id);
    await ok('memory', 'add', 'Deploy on Mondays');
    expect(await ok('memory', 'search', 'testing')).toMatch(new RegExp(`^${id} +note[^\n]*$`));
    await ok('memory', 'delete', id.slice(0, 6));
    expect(await run('memory', 'delete', id)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('No memory has the id'),
    });
  });
});

describe('ping and models', () => {
  it('name the server, the window in use and what to change', async () => {
    const { ok } = await localProject([call('read_file', { path: 'notes.txt' })], {
      server: { flavour: 'LM Studio', models: ['text-embed', 'big', 'small'], window: 4096 },
    });
    expect(await ok('models')).toMatch(
      /^LM Studio at .*\n {2}text-embed {2}\(embeddings\)\n {2}big\n\* small {2}\(loaded, 4096 tokens\)$/,
    );
    expect(await ok('ping')).toMatch(/Window +4096 tokens.*Tool calls +work .*Context Length of 16384/s);
  });

  it('fail with the remedy when the model makes no call, or the server is gone', async () => {
    const { run, model } = await localProject(['I cannot read files.']);
    expect(await run('ping')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('trained for tools'),
    });
    model.close();
    expect(await run('ping')).toMatchObject({ code: 1, stderr: expect.stringContaining('Start it') });
  });
});
