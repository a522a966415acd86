import { Watchdog } from './watchdog.js';

function started({ reportsTools = true, time_limit = 60, idle_limit = 1 } = {}) {
  const watchdog = new Watchdog({ time_limit, idle_limit }, reportsTools);
  watchdog.start(0);
  return watchdog;
}

const call = { type: 'tool-call', id: '1', name: 'bash', input: 'make' };
const result = { type: 'tool-result', id: '1', output: '', failed: false };

describe('the watchdog', () => {
  it('counts no time while the job waits for a worker', () => {
    expect(new Watchdog({ time_limit: 1, idle_limit: 1 }, true).overdue(9999)).toBeUndefined();
  });

  it('spares an open tool call for longer than a silent agent', () => {
    const watchdog = started();
    watchdog.event(call, 0);
    expect(watchdog.overdue(120)).toBeUndefined();
    expect(watchdog.overdue(361)?.kind).toBe('stalled');
    watchdog.event(result, 0);
    expect(watchdog.overdue(61)?.kind).toBe('stalled');
  });

  it('keeps the time limit however lively the agent is, unless there is none', () => {
    for (const [time_limit, kind] of [
      [60, 'timed-out'],
      [0, undefined],
    ]) {
      const watchdog = started({ time_limit });
      watchdog.heard(3600);
      expect(watchdog.overdue(3601)?.kind).toBe(kind);
    }
  });

  it('lets go of an agent that closed and never exits, but not of one that went back to work', () => {
    const watchdog = started();
    watchdog.event({ type: 'final', text: 'Done.' }, 0);
    expect(watchdog.overdue(6)?.kind).toBe('lingered');
    watchdog.event(call, 1);
    watchdog.event(result, 2);
    expect(watchdog.overdue(30)).toBeUndefined();
  });

  it('lets go of an agent that reported and prints for ever', () => {
    const watchdog = started({ reportsTools: false });
    watchdog.reported(0);
    watchdog.heard(300);
    expect(watchdog.overdue(300)).toBeUndefined();
    expect(watchdog.overdue(301)?.kind).toBe('lingered');
  });
});
