import { lemmingHome } from '@lemming/base/home.js';
import { loadOperator, settingsFile } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { print, remark } from '../output.js';
import { saveSetting } from './settings-file.js';

const HOST = /^((\*\.)?[a-z\d_-]+(\.[a-z\d_-]+)*|\[[\da-f:.]+\])(:\d{1,5})?$/;

export async function allowHosts(typed: readonly string[], { remove }: { remove?: boolean }): Promise<void> {
  const hosts = typed.map((host) => host.trim().toLowerCase());
  const bad = hosts.find((host) => !HOST.test(host));
  if (bad !== undefined) {
    throw new Refusal(
      'invalid',
      `"${bad}" is not a host. Give example.com, *.example.com or example.com:8443.`,
    );
  }
  const home = lemmingHome();
  const { env } = loadOperator();
  await saveSetting(home, 'allow_hosts', () => {
    const saved = loadOperator({}, { LEMMING_HOME: home }).settings.allow_hosts;
    return remove
      ? saved.filter((host) => !hosts.includes(host.toLowerCase()))
      : [...new Set([...saved, ...hosts])];
  });
  print(`${remove ? 'No longer allowed' : 'Allowed'}: ${hosts.join(', ')} (in ${settingsFile(home)}).`);
  if (env.LEMMING_ALLOW_HOSTS) remark('LEMMING_ALLOW_HOSTS is set and wins over that file. Change it too.');
}
