import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratch } from '../support/scratch.js';
import { scriptedProject } from '../support/scripted-run.js';
import { until } from '../support/until.js';

const DONE = 'echo "$ID" > "$ID.txt"; lemming complete "$ID"';
const emit = (event) => `emit '${JSON.stringify(event)}'`;
const limit = (resets_at) => emit({ type: 'trouble', kind: 'limit', message: 'Out of quota.', resets_at });
const usage = (input, cost?) => emit({ type: 'usage', usage: { input, output: 0, cached: 0, cost } });
const inAnHour = () => Math.round(Date.now() / 1000 + 3600);

describe('hangs', () => {
  it('keeps the work of an agent that finished and never exits', async () => {
    const project = scriptedProject({
      agent: `${DONE}; ${emit({ type: 'final', text: 'Done.' })}; sleep 600`,
    });
    expect((await project.work()).code).toBe(0);
    expect(await project.task('a')).toMatchObject({ status: 'completed', attempts: 1 });
  });

  it.each([
    ['goes silent', { idle_limit: '0.5s' }, 'Stalled'],
    ['runs past the time limit', { time_limit: '3s' }, 'time limit'],
  ])('ends an agent that %s, and retries with its edit', async (_what, config, note) => {
    const project = scriptedProject({
      config,
      agent: `if [ $CALL = 1 ]; then echo x > early.txt; sleep 600; fi; ${DONE}`,
    });
    expect((await project.work()).code).toBe(0);
    expect((await project.task('a')).progress[0]).toContain(note);
    expect(project.has('early.txt')).toBe(true);
  });

  it('turns a request for permission into a task that needs a person, and goes on with the others', async () => {
    const asks = emit({ type: 'trouble', kind: 'permission', message: 'May I run rm?' });
    const project = scriptedProject({
      tasks: { a: 'A', b: { needs: [] } },
      agent: `cat; if [ $ID = a ]; then ${asks}; sleep 600; fi; ${DONE}`,
    });
    expect((await project.work()).code).toBe(1);
    expect(await project.statuses()).toEqual({ a: 'blocked', b: 'completed' });
    expect((await project.task('a')).reason).toContain('May I run rm?');
  });

  it('caps a log with a mark, and keeps its end', async () => {
    const project = scriptedProject({
      env: { LEMMING_LOG_LIMIT_MB: '1' },
      agent: `head -c 5000000 /dev/zero | tr '\\0' x; echo; echo THE END; ${DONE}`,
    });
    expect((await project.work()).code).toBe(0);
    const log = await project.ok('logs', 'a');
    expect(log.length).toBeLessThan(1_500_000);
    expect([/bytes of output cut here/.test(log), /^THE END$/m.test(log)]).toEqual([true, true]);
  });
});

describe('usage limits', () => {
  it('spends no attempt, and makes every task wait, over a restart too', async () => {
    const reset = inAnHour();
    const project = scriptedProject({
      tasks: { a: 'A', b: { needs: [] } },
      config: { parallel: 1 },
      agent: `echo x > kept.txt; ${limit(reset)}; sleep 600`,
    });
    for (let start = 0; start < 2; start++) {
      const run = project.startWork();
      await until(() => run.output.stderr.includes(new Date(reset * 1000).toISOString()));
      run.child.kill('SIGKILL');
      await run.ended;
    }
    expect(project.calls()).toEqual(['a']);
    expect(await project.task('a')).toMatchObject({ status: 'pending', attempts: 0 });
    expect(await project.ok('status')).toMatch(/until/i);
  });

  it('goes on by itself at the reset', async () => {
    const soon = `emit "{\\"type\\":\\"trouble\\",\\"kind\\":\\"limit\\",\\"message\\":\\"Full.\\",\\"resets_at\\":$(($(date +%s) + 4))}"`;
    const project = scriptedProject({
      config: { retries: 1 },
      agent: `if [ $CALL = 1 ]; then echo x > kept.txt; ${soon}; exit 1; fi; ${DONE}`,
    });
    expect((await project.work()).code).toBe(0);
    expect([project.has('kept.txt'), (await project.task('a')).attempts]).toEqual([true, 1]);
  });

  it('does not take prose about limits for one', async () => {
    const project = scriptedProject({
      agent: `echo "429: You've hit your limit, resets 7pm (UTC)"; ${DONE}`,
    });
    expect((await project.work()).code).toBe(0);
  });

  it.each([
    ['a limit', `${limit(inAnHour())}; exit 1`],
    ['a failed check', 'lemming complete $ID'],
  ])('hands over to a fallback after %s', async (_what, agent) => {
    const project = scriptedProject({ agent, config: { check: 'test -e a.txt' } });
    await project.ok('config', 'set', 'fallback', `env ${project.runnerOf(DONE)}`);
    expect((await project.work()).code).toBe(0);
    expect(project.calls()).toEqual(['a', 'a']);
  });

  it('pauses a runner with bad credentials, and burns through nothing', async () => {
    const refused = emit({ type: 'trouble', kind: 'auth', message: 'The key was refused.' });
    const project = scriptedProject({
      tasks: { a: 'A', b: { needs: [] } },
      config: { parallel: 1 },
      agent: `${refused}; exit 1`,
    });
    expect(await project.work()).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('The key was refused.'),
    });
    expect(project.calls()).toEqual(['a']);
    expect((await project.status()).tasks).toMatchObject([
      { status: 'pending', attempts: 0 },
      { status: 'pending' },
    ]);
  });
});

describe('money', () => {
  it('records tokens and cost, and an unknown cost as unknown', async () => {
    const project = scriptedProject({
      tasks: { a: 'A', b: 'B' },
      agent: `if [ $ID = a ]; then ${usage(10, 0.1)}; ${usage(30, 0.5)}; else ${usage(7)}; fi; ${DONE}`,
    });
    await project.work();
    const { tasks, totals } = JSON.parse(await project.ok('report', '--json'));
    expect(tasks.map(({ tokens, cost }) => [tokens, cost])).toEqual([
      [30, 0.5],
      [7, undefined],
    ]);
    expect([totals.tokens, totals.cost]).toEqual([37, undefined]);
  });

  it('counts what a cancelled task spent, and gives no total where a runner stated nothing', async () => {
    const project = scriptedProject({
      tasks: { a: 'A', b: 'B' },
      agent: `if [ $ID = a ]; then ${usage(30, 0.5)}; lemming progress a Up; touch "$W/up"; sleep 600; fi; ${DONE}`,
    });
    const run = project.startWork();
    await project.awaitSign('up');
    await project.ok('cancel', 'a');
    await run.ended;
    const { tasks, totals } = JSON.parse(await project.ok('report', '--json'));
    expect([tasks[0].tokens, tasks[0].cost, totals.cost]).toEqual([30, 0.5, undefined]);
  });

  it("divides the run's cap between agents that state their cost only at their end", async () => {
    // Each call spends all that it is allowed.
    const bin = scratch({
      claude: `#!/bin/sh
        while [ $# -gt 0 ] && [ "$1" != --max-budget-usd ]; do shift; done
        echo "$2" >> "$0.spent"; while [ $(wc -l < "$0.spent") -lt 2 ]; do sleep 0.05; done
        echo '{"type":"result","subtype":"error_max_budget_usd","is_error":true,"total_cost_usd":'$2'}'`,
    });
    chmodSync(join(bin, 'claude'), 0o755);
    const project = scriptedProject({
      agent: '',
      tasks: { a: 'A', b: { needs: [] } },
      config: { runner: 'claude', max_run_cost: 10 },
      env: { PATH: `${bin}:${process.env.PATH}` },
    });
    expect(await project.work()).toMatchObject({ code: 1, stdout: expect.stringContaining('at $10.00') });
    expect(readFileSync(join(bin, 'claude.spent'), 'utf8')).toBe('5.0000\n5.0000\n');
    expect((await project.status()).tasks).toMatchObject([{ attempts: 0 }, { attempts: 0 }]);
  });

  it.each([
    ['max_task_cost', 1, '10'],
    ['max_task_tokens', 100, '10000'],
    ['max_run_cost', 1, undefined],
    ['max_run_tokens', 100, undefined],
    ['max_run_time', '4s', 'none'],
  ])('stops a running agent at %s, and resumes with its work', async (key, cap, raised) => {
    const project = scriptedProject({
      config: { [key]: cap, retries: 1 },
      agent: `if [ $CALL = 1 ]; then echo x > kept.txt; ${usage(500, 2)}; sleep 600; fi; ${DONE}`,
    });
    expect(await project.work()).toMatchObject({ code: 1, stdout: expect.stringContaining('cap of') });
    if (raised) await project.ok('config', 'set', key, raised);
    expect((await project.work()).code).toBe(0);
    expect(project.has('kept.txt')).toBe(true);
  });
});

describe('the webhook', () => {
  it('keeps neither the result nor the next run waiting while it is slow', async () => {
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const project = scriptedProject({ agent: DONE });
    const env = { LEMMING_WEBHOOK: `http://127.0.0.1:${server.address().port}/hook` };
    const run = project.start(['exec', 'Do it'], { env });
    const [, response] = await once(server, 'request');
    const [{ id, phase }] = JSON.parse(await project.ok('runs', '--json')).items;
    await project.ok('auto', '--resume', id);
    response.end();
    server.close();
    expect([phase, (await run.ended).code]).toEqual(['done', 0]);
  });

  it.each([
    ['json', (body) => JSON.parse(body).message],
    ['ntfy', (body) => body],
    ['slack', (body) => JSON.parse(body).text],
  ])('reports as %s what is blocked, failed and finished', async (format, messageOf) => {
    const bodies = [];
    const server = createServer(
      (request, response) => void text(request).then((body) => response.end(String(bodies.push(body)))),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const project = scriptedProject({
      tasks: { a: 'A', b: { needs: [] } },
      config: { parallel: 1 },
      env: {
        LEMMING_WEBHOOK: `http://127.0.0.1:${server.address().port}/hook`,
        LEMMING_WEBHOOK_FORMAT: format,
      },
      agent: 'if [ $ID = a ]; then lemming ask "<!channel> Which?"; else lemming fail $ID "No access"; fi',
    });
    await project.work();
    server.close();
    expect(bodies.map(messageOf)).toEqual([
      expect.stringContaining(format === 'slack' ? '&lt;!channel&gt; Which?' : '<!channel> Which?'),
      expect.stringContaining('No access'),
      expect.stringContaining('The run ended: failed'),
    ]);
  });
});
