import { jest } from '@jest/globals';
import { scratch } from '../../../../test/support/scratch.js';
import { addWait, clearWaits, currentWaits } from './waits.js';

const limit = { credential: 'key-1', runner: 'claude', reason: 'Limit.' };
const at = (seconds) => jest.spyOn(Date, 'now').mockReturnValue(seconds * 1000);

afterEach(() => jest.restoreAllMocks());

describe('waits for a usage limit', () => {
  it('lasts until the stated reset, or until someone says to try now', async () => {
    const home = scratch();
    at(1000);
    await addWait(home, limit, 5000);
    expect(currentWaits(home)).toMatchObject([{ credential: 'key-1', until: 5000 }]);
    at(5001);
    expect(currentWaits(home)).toEqual([]);
    at(2000);
    clearWaits(home);
    expect(currentWaits(home)).toEqual([]);
  });

  it('backs off further each time that no reset is stated, but once for agents that meet it together', async () => {
    const home = scratch();
    at(1000);
    expect((await addWait(home, limit)).until).toBe(1060);
    expect((await addWait(home, limit)).until).toBe(1060);
    at(1061);
    expect((await addWait(home, limit, 900)).until).toBe(1181);
  });

  it('does not wait for years on a reset given in milliseconds', async () => {
    at(1_800_000_000);
    expect((await addWait(scratch(), limit, 1_800_003_600_000)).until).toBe(1_800_000_060);
  });
});
