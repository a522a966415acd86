import { scratch } from '../../../test/support/scratch.js';
import { Options, type ServeFlags } from './options.js';

beforeAll(() => {
  process.env.LEMMING_HOME = scratch();
});

it('listens on loopback with no timeout, and stops after 8 hours with a tunnel', () => {
  expect(new Options({})).toMatchObject({ host: '127.0.0.1', port: 8999, timeoutMs: 0 });
  expect(new Options({ tunnel: ' Cloudflare' })).toMatchObject({
    tunnel: 'cloudflare',
    timeoutMs: 8 * 3_600_000,
  });
  expect(new Options({ tunnel: 'tailscale', timeout: '0' }).timeoutMs).toBe(0);
  expect(new Options({ timeout: '1h 30M' }).timeoutMs).toBe(5_400_000);
});

it('takes public addresses as people type them', () => {
  const options = new Options({ publicUrl: [' HTTPS://Lemming.Example.com/ ', ''] });

  expect(options.publicOrigins).toEqual(['https://lemming.example.com']);
});

it.each<[ServeFlags, RegExp]>([
  [{ port: 'http' }, /--port "http": use a number/],
  [{ port: 70_000 }, /--port/],
  [{ timeout: '30' }, /--timeout "30": .*with its unit/],
  [{ timeout: '5 lemmings' }, /--timeout/],
  [{ timeout: '100d' }, /up to 24 days/],
  [{ tunnel: 'ngrok' }, /use cloudflare or tailscale/],
  [{ publicUrl: ['example.com'] }, /such as https:/],
  [{ publicUrl: ['https://example.com/lemming'] }, /no path/],
  [{ projects: 'a', tasksFile: 'b' }, /only one/],
])('refuses %j', (flags, message) => {
  expect(() => new Options(flags)).toThrow(message);
});
