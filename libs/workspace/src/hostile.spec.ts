import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, it } from '@jest/globals';
import { git, scratch, scratchRepo, writeFiles } from '../../../test/support/scratch.js';
import { bench } from '../../../test/support/workspace.js';
import { receive } from './store/receive.js';
import { Store } from './store/store.js';

const paths = ({ files }: { files: readonly { path: string }[] }) => files.map(({ path }) => path);

/** A program that leaves a mark if it is ever run, and the git settings that would run it. */
function trap() {
  const folder = scratch();
  const program = join(folder, 'trap');
  fs.writeFileSync(program, `#!/bin/sh\ntouch ${folder}/sprung\ncat\n`, { mode: 0o755 });
  const arm = (gitDir: string) => {
    fs.mkdirSync(join(gitDir, 'hooks'), { recursive: true });
    for (const hook of [
      'pre-commit',
      'post-commit',
      'post-checkout',
      'post-index-change',
      'reference-transaction',
    ])
      fs.symlinkSync(program, join(gitDir, 'hooks', hook));
    const filter = `[filter "trap"]\nclean = ${program}\nsmudge = ${program}\n[diff "trap"]\ntextconv = ${program}\n`;
    fs.appendFileSync(
      join(gitDir, 'config'),
      `[core]\nfsmonitor = ${program}\n${filter}[merge "trap"]\ndriver = ${program}\n`,
    );
  };
  return { arm, sprung: () => fs.existsSync(join(folder, 'sprung')) };
}
const ATTRIBUTES = '* filter=trap diff=trap merge=trap\n';

describe.each([
  ['commits', (files: Record<string, string>) => scratchRepo(files)],
  ['files', (files: Record<string, string>) => scratch(files)],
])('what an agent plants, landing as %s', (_, project) => {
  it('runs no hook, monitor or filter, in its checkout or a nested repository', async () => {
    const folder = project({ 'a.txt': 'a\n' });
    const { arm, sprung } = trap();
    const { workspace, task, box } = await bench(folder);

    const { change } = await task(() => {
      writeFiles(box, { '.gitattributes': ATTRIBUTES, 'a.txt': 'b\n', 'nested/b.txt': 'b' });
      git(join(box, 'nested'), 'init');
      for (const gitDir of ['.git', 'nested/.git']) arm(join(box, gitDir));
    });
    await workspace.diff(change, 1000);
    await task({ 'a.txt': 'c\n' });

    expect(sprung()).toBe(false);
    expect(paths(change)).toEqual(['.gitattributes', 'a.txt', 'nested/b.txt']);
    expect([folder, box].map((at) => fs.readdirSync(join(at, 'nested')))).toEqual([['b.txt'], ['b.txt']]);

    arm(join(box, '.git'));
    git(box, 'add', '--all');
    expect(sprung()).toBe(true);
  });

  it('lands a link out of the tree as a link, and never writes or reads through it', async () => {
    const outside = scratch({ 'kept.txt': 'private' });
    const folder = project({ 'a.txt': 'a' });
    const { workspace, task } = await bench(folder);

    const { change } = await task((box) => {
      fs.symlinkSync(outside, join(box, 'out'));
      fs.symlinkSync(join(outside, 'kept.txt'), join(box, 'link.txt'));
    });
    expect(fs.readlinkSync(join(folder, 'out'))).toBe(outside);
    expect([
      ...(await workspace.readFiles(change.commit, ['link.txt', 'out/kept.txt'])).values(),
    ]).not.toContain('private');
    await task((box) => {
      for (const link of ['out', 'link.txt']) fs.unlinkSync(join(box, link));
      writeFiles(box, { 'out/kept.txt': 'agent', 'out/new.txt': 'agent', 'link.txt': 'agent' });
    });

    expect(fs.readFileSync(join(folder, 'out/kept.txt'), 'utf8')).toBe('agent');
    expect([fs.readdirSync(outside), fs.readFileSync(join(outside, 'kept.txt'), 'utf8')]).toEqual([
      ['kept.txt'],
      'private',
    ]);
  });
});

it("runs none of the user's own hooks and filters, which an agent may have edited", async () => {
  const folder = scratchRepo();
  const { arm, sprung } = trap();
  arm(join(folder, '.git'));
  const { workspace, task } = await bench(folder);

  await task({ '.gitattributes': ATTRIBUTES, 'a.txt': 'a' });
  const { change } = await task({ 'a.txt': 'b' });
  await workspace.revert(change, { key: 'undo', message: 'Undo' });
  await (await bench(folder)).task({ 'b.txt': 'b' });

  expect([sprung(), fs.readFileSync(join(folder, 'a.txt'), 'utf8')]).toEqual([false, 'a']);
});

describe('a change', () => {
  it("leaves out the files that the user's git reads settings from", async () => {
    const folder = scratchRepo({ '.gitconfig': '[include]\npath = tools/more.ini\n' });
    git(folder, 'config', 'include.path', '../.gitconfig');

    const change = await (
      await bench(folder)
    ).attempt({ '.gitconfig': '', 'tools/more.ini': '', 'tools/a.ini': '' });

    expect([paths(change), change.dropped]).toEqual([['tools/a.ini'], ['.gitconfig', 'tools/more.ini']]);
  });

  it('leaves out the roadmap, its lock, .lemming, .env files, dependencies and what is protected', async () => {
    const { attempt } = await bench(scratchRepo({ 'ci/deploy.yml': 'a', LICENSE: 'a' }));
    const barred = [
      '.env',
      '.lemming/hooks/a.sh',
      'TASKS.yml',
      'ci/deploy.yml',
      'ci/new.yml',
      'deep/a.pem',
      'app/(shop)/[id]/a.ts',
      'tasks.lock',
      'tasks.yml',
    ];

    const change = await attempt(
      (box) => {
        writeFiles(
          box,
          Object.fromEntries(
            [...barred, '.env.example', 'node_modules/a.js', 'src/ci.ts'].map((path) => [path, 'b']),
          ),
        );
        fs.rmSync(join(box, 'LICENSE'));
      },
      { protect: ['./ci/', ' *.pem', '', 'license', 'app\\(shop)\\[id]'] },
    );

    expect(paths(change)).toEqual(['.env.example', 'src/ci.ts']);
    expect(change.dropped.toSorted()).toEqual([...barred, 'LICENSE'].sort());
  });

  it("cannot remove a protected file by putting a file in its folder's place", async () => {
    const { attempt } = await bench(scratchRepo({ 'ci/deploy.yml': 'a' }));

    const change = await attempt(
      (box) => {
        fs.rmSync(join(box, 'ci'), { recursive: true });
        writeFiles(box, { ci: 'file' });
      },
      { protect: ['ci/*.yml'] },
    );

    expect(paths(change)).toEqual([]);
  });

  it('names each path to which it adds a secret, but not one that held it already', async () => {
    const secret = 'made-up-key-12345';
    const { attempt } = await bench(scratchRepo({ 'old.txt': secret, 'twice.txt': secret }));

    const change = await attempt(
      (box) => {
        const large = Buffer.concat([Buffer.alloc(65_530), Buffer.from(secret), Buffer.alloc(99)]);
        writeFiles(box, {
          'old.txt': `${secret}\nmore`,
          'twice.txt': secret + secret,
          'a.bin': large,
          [secret]: '',
          'fine.txt': 'key',
        });
        fs.symlinkSync(secret, join(box, 'link'));
      },
      { secrets: [secret] },
    );

    expect(change.leaks).toEqual(['a.bin', 'link', secret, 'twice.txt']);
  });
});

describe('a bundle that was not made by a checkout', () => {
  /** Writes objects by hand in a repository of the test's own, and packs them with no checks. */
  function forge() {
    const folder = scratchRepo();
    const run = (args: string[], input: string | Buffer) => execFileSync('git', args, { cwd: folder, input });
    const written: string[] = [];
    const write = (type: string, content: string | Buffer) => {
      written.push(
        run(['hash-object', '-w', '--literally', '-t', type, '--stdin'], content).toString().trim(),
      );
      return written.at(-1) ?? '';
    };
    const tree = (...entries: string[][]) =>
      write(
        'tree',
        Buffer.concat(
          entries.flatMap(([mode, name, hash = '']) => [
            Buffer.from(`${mode} ${name}\0`),
            Buffer.from(hash, 'hex'),
          ]),
        ),
      );
    const bundleOf = (root: string) => {
      const commit = write(
        'commit',
        `tree ${root}\nauthor A <a@example.com> 1 +0000\ncommitter A <a@example.com> 1 +0000\n\nWork\n`,
      );
      const bytes = Buffer.concat([
        Buffer.from('# v2 git bundle\n\n'),
        run(['pack-objects', '--stdout', '-q'], `${written.join('\n')}\n`),
      ]);
      return { commit, bytes };
    };
    return { blob: write('blob', 'text'), tree, bundleOf };
  }
  type Forge = ReturnType<typeof forge>;
  const objectsIn = (store: Store) => fs.readdirSync(join(store.gitDir, 'objects'), { recursive: true });

  it.each<[string, (tools: Forge) => string]>([
    ['a .git folder', ({ tree, blob }) => tree(['40000', '.git', tree(['100644', 'config', blob])])],
    ['one in other letters', ({ tree, blob }) => tree(['40000', '.GiT', tree(['100644', 'config', blob])])],
    ['a path that leads up', ({ tree, blob }) => tree(['40000', '..', tree(['100644', 'a', blob])])],
    ['a name with a slash', ({ tree, blob }) => tree(['100644', '../a', blob])],
    [
      'a link and a folder of one name',
      ({ tree, blob }) => tree(['120000', 'a', blob], ['40000', 'a', tree(['100644', 'b', blob])]),
    ],
    ['a file that is missing', ({ tree }) => tree(['100644', 'a', '1'.repeat(40)])],
  ])('is refused whole for %s', async (_, make) => {
    const [store, tools] = [await Store.open(scratch()), forge()];
    const { commit, bytes } = tools.bundleOf(make(tools));
    const before = objectsIn(store);

    await expect(receive(store, commit, Readable.from([bytes]))).rejects.toMatchObject({ code: 'invalid' });
    expect(objectsIn(store)).toEqual(before);
  });

  it('is refused if it is too large, cut short or no bundle, and taken otherwise', async () => {
    const [store, { tree, blob, bundleOf }] = [await Store.open(scratch()), forge()];
    const { commit, bytes } = bundleOf(tree(['100644', 'a', blob]));
    const send = (chunks: Iterable<Buffer>, maxBytes?: number) =>
      receive(store, commit, Readable.from(chunks), maxBytes);
    const before = objectsIn(store);
    function* endless() {
      for (;;) yield Buffer.alloc(4096, 'a');
    }

    await expect(send([bytes.subarray(0, 40), bytes.subarray(40)], bytes.length - 1)).rejects.toMatchObject({
      code: 'too-large',
    });
    await expect(send([bytes.subarray(0, -30)])).rejects.toMatchObject({ code: 'invalid' });
    await expect(send(endless())).rejects.toMatchObject({ code: 'invalid' });
    expect(objectsIn(store)).toEqual(before);

    await send([bytes], bytes.length);
    expect((await store.objects.info(`${commit}:a`))?.hash).toBe(blob);
    await store.objects.close();
  });

  it('cannot name a billion files with a few trees, nor land a submodule', async () => {
    const { workspace } = await bench(scratch());
    const base = await workspace.snapshot();
    const { tree, blob, bundleOf } = forge();
    const seal = async (root: string) => {
      const { commit, bytes } = bundleOf(root);
      await workspace.receive('job', commit, Readable.from([bytes]));
      return workspace.seal(base, commit, { protect: [], secrets: [] });
    };
    const thousand = (mode: string, hash: string) =>
      tree(...Array.from({ length: 1000 }, (_, at) => [mode, `${1000 + at}`, hash]));

    await expect(seal(thousand('40000', thousand('40000', thousand('100644', blob))))).rejects.toMatchObject({
      code: 'too-large',
    });
    expect(await seal(tree(['100644', 'a', blob], ['160000', 'module', '1'.repeat(40)]))).toMatchObject({
      files: [{ path: 'a' }],
      dropped: ['module'],
    });
  });
});
