import { createHash, randomBytes } from 'node:crypto';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { containersOf, docker } from '../../../../test/support/engine.js';
import { uniqueSleep } from '../../../../test/support/job-processes.js';
import { serveOnLoopback } from '../../../../test/support/loopback.js';
import { describeOnDocker, startRig } from '../../../../test/support/sandbox-rig.js';
import { git, scratch } from '../../../../test/support/scratch.js';
import { until } from '../../../../test/support/until.js';

const RULES = { network: 'default', allowHosts: [], runnerHosts: [] } as const;

describeOnDocker('a container', () => {
  it('has no network but the gateway, and its own loopback works', async () => {
    const [allowed, other] = await Promise.all(
      [1, 2].map(() => serveOnLoopback((_request, response) => response.end('page\n'))),
    );
    const rig = await startRig('docker');
    const own = `const server = http.createServer((_, r) => r.end("own")).listen(0, "localhost", async () => { console.log(await (await fetch("http://localhost:" + server.address().port)).text()); process.exit() })`;
    const run = await rig.run(
      `tail -n +3 /proc/net/dev | cut -d: -f1 | xargs; node -e '${own}'
       for url in ${allowed?.url} ${other?.url}; do
         curl -s $url || echo unreachable
         curl -fs --noproxy '' $url || echo refused
       done`,
      { gateway: { ...RULES, allowHosts: [`127.0.0.1:${allowed?.port}`] } },
    );

    expect(run.stdout).toMatch(/^lo\b(?!.*eth).*\nown\npage\npage\nunreachable\nrefused\n$/);
    expect(run.notices).toContainEqual(
      expect.objectContaining({ kind: 'egress-refused', port: other?.port }),
    );
  });

  it('gets many large answers at once whole, also beside clients that hang up', async () => {
    const body = randomBytes(3_000_000);
    const site = await serveOnLoopback((_request, response) => response.end(body));
    const run = await (
      await startRig('docker')
    ).run(
      `for i in 1 2 3 4; do for way in -s '-s --noproxy none' '-sp --noproxy none'; do
         curl $way ${site.url} | md5sum & curl $way ${site.url} | head -c 1 > /dev/null &
       done; done; wait`,
      { gateway: { ...RULES, allowHosts: [`127.0.0.1:${site.port}`] } },
    );

    expect(run.stdout).toBe(`${createHash('md5').update(body).digest('hex')}  -\n`.repeat(12));
  });

  it('has no privileges, no engine and no host file but those that the operator mounts', async () => {
    const [shared, hidden] = [scratch({ 'data.txt': 'shared\n' }), scratch({ 'data.txt': 'hidden\n' })];
    chmodSync(shared, 0o777);
    const rig = await startRig('docker', { env: { LEMMING_MOUNTS: `${shared}:/shared,${shared}:/both:rw` } });
    const run = await rig.run(`
      id -u; grep -E '^(CapEff|CapBnd|NoNewPrivs)' /proc/self/status | cut -f2 | xargs
      find / -xdev -type s 2>/dev/null; ls -d /run/docker.sock ${hidden} ${rig.home} ${rig.folder}
      cat /shared/data.txt
      for folder in /shared /opt/lemming/dist/parts /usr/local/bin /workspace ~ /tmp; do touch $folder/x && echo writable; done | wc -l`);

    expect(run.stdout).toBe('1000\n0000000000000000 0000000000000000 1\nshared\n3\n');
    expect(existsSync(join(shared, 'x'))).toBe(false);
    const mounts = 'ls /shared; touch /both/y || echo none';
    expect((await rig.run(mounts, { pool: 'check' })).stdout).toBe('data.txt\nnone\n');
    expect((await rig.run(mounts)).stdout).toBe('data.txt\n');
  });

  it('uses a key that is nowhere in it, and shows nothing of its job to the engine', async () => {
    const key = 'sk-made-up-4417';
    const provider = await serveOnLoopback((request, response) =>
      response.end(request.headers['x-api-key'] === key ? `welcome ${key}` : 'no'),
    );
    const rig = await startRig('docker', { env: { ANTHROPIC_API_KEY: key } });
    const model = { upstream: provider.url, paths: ['/v1'], credential: { header: 'x-api-key', value: key } };
    const job = rig.start(
      `curl -s -H "x-api-key: $LEMMING_TOKEN" $LEMMING_URL/model/v1 | tee ~/answer; echo
       for word in 'sk-made-up-441[7]' 'made-up-job-toke[n]'; do
         grep -rlas -D skip "$word" /proc/[0-9]*/environ /proc/[0-9]*/cmdline /job /tmp /workspace /etc /opt/lemming /var/cache/lemming | grep -q . && echo found || echo absent
       done; echo done; sleep 600`,
      { gateway: { ...RULES, model }, launch: { env: { NAMED: 'named-value' } } },
    );
    await job.printed('done');

    expect(job.seen.stdout).toBe('welcome [redacted]\nabsent\nfound\ndone\n');
    expect(docker('inspect', ...containersOf(rig.home))).not.toMatch(
      new RegExp(`${key}|made-up-job-token|named-value|curl|${job.job.id}`),
    );
  });

  it('is held to its memory, names the kill and still saves the work', async () => {
    const rig = await startRig('docker', { env: { LEMMING_MEMORY_MB: '200' } });
    const take = (megabytes: number) => `echo work > new.txt; exec node -e 'Buffer.alloc(${megabytes}e6, 1)'`;
    const greedy = await rig.run(take(600));

    expect(greedy.result).toEqual({ kind: 'exited', code: 137, outOfMemory: true });
    expect(await rig.savedFile(greedy, 'new.txt')).toBe('work\n');
    expect((await rig.run(take(20))).result).toEqual({ kind: 'exited', code: 0, outOfMemory: false });
  });

  it('is held to its number of processes, and still saves the work', async () => {
    const rig = await startRig('docker', { env: { LEMMING_PROCESSES: '64' } });
    const start = (count: number) =>
      `echo work > new.txt; i=0; while [ $i -lt ${count} ]; do sleep 600 & i=$((i+1)); done; echo all`;
    const greedy = await rig.run(start(100));

    expect(greedy).toMatchObject({ stdout: '', stderr: expect.stringMatching(/fork/i) as string });
    expect(await rig.savedFile(greedy, 'new.txt')).toBe('work\n');
    expect((await rig.run(start(10))).stdout).toBe('all\n');
  });

  it('cannot make git run anything, or write anywhere, outside it', async () => {
    const outside = scratch({ 'target.txt': 'untouched' });
    const rig = await startRig('docker');
    const run = await rig.run(`
      printf '#!/bin/sh\\ntouch ${outside}/ran\\n' > planted; chmod +x planted
      mkdir -p .git/hooks; for hook in post-checkout post-commit reference-transaction; do cp planted .git/hooks/$hook; done
      git config core.fsmonitor ./planted; git config filter.x.smudge ./planted; git config filter.x.clean ./planted
      echo '* filter=x' > .gitattributes
      git init -q nested; git -C nested config core.fsmonitor ../planted; echo inner > nested/file
      ln -sf ${outside}/target.txt README.md; ln -s ${outside} folder; echo work > new.txt`);
    const change = await rig.workspace.seal(rig.commit, run.saves.at(-1)?.commit ?? '', {
      protect: [],
      secrets: [],
    });

    expect(await rig.workspace.land(change, { key: 'planted', message: 'Land' })).toMatchObject({
      kind: 'landed',
    });
    expect(readFileSync(join(rig.folder, 'new.txt'), 'utf8')).toBe('work\n');
    expect(git(rig.folder, 'status', '--short')).toBe('');
    expect([existsSync(join(outside, 'ran')), existsSync(join(rig.folder, 'nested/.git'))]).toEqual([
      false,
      false,
    ]);
    expect(readFileSync(join(outside, 'target.txt'), 'utf8')).toBe('untouched');
  });

  it('keeps its channel from a script that logs to the first process', async () => {
    const run = await (await startRig('docker')).run('echo log > /proc/1/fd/1 || echo refused');

    expect(run).toMatchObject({ stdout: 'refused\n', result: { kind: 'exited', code: 0 } });
  });

  it('can be stopped, with its work saved, after its channel was filled with rubbish', async () => {
    const rig = await startRig('docker');
    const sleep = uniqueSleep();
    const job = rig.start(
      `echo work > new.txt; kill -STOP $PPID; chmod u+w /proc/1/fd/1
       echo rubbish-rubbish > /proc/1/fd/1 && { yes > /proc/1/fd/1 & ${sleep.command}; }`,
    );
    await until(() => sleep.running() === 1);
    const run = await job.stop();

    expect(await rig.savedFile(run, 'new.txt')).toBe('work\n');
    expect(sleep.running()).toBe(0);
    expect((await rig.run('echo fine')).stdout).toBe('fine\n');
  });

  it('starts ahead of its one job, and none is left after a close', async () => {
    const rig = await startRig('docker');
    rig.executor.warm(rig.folder, 'agent');
    const spare = await until(() => containersOf(rig.home).find((name) => name.endsWith('-2')));
    const job = rig.start('touch /tmp/used; echo up; sleep 600');
    await job.printed('up');

    expect(docker('top', spare)).toContain('sleep 600');
    await job.stop();
    expect((await rig.run('ls /tmp/used || echo fresh')).stdout).toBe('fresh\n');
    await rig.executor.close();
    await until(() => containersOf(rig.home).length === 0);
  });
});
