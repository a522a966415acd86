import { readFileSync } from 'node:fs';
import { scratch } from '../../../test/support/scratch.js';
import { installed } from './install.js';
import { loadOperator, settingsSchema } from './operator.js';

const load = (files: Record<string, string | Buffer>, env = {}, flags = {}) =>
  loadOperator(flags, { LEMMING_HOME: scratch(files), ...env });

describe("the operator's settings", () => {
  it('are safe by default', () => {
    expect(load({}).settings).toMatchObject({
      sandbox: 'docker',
      network: 'default',
      mounts: [],
      pass_env: [],
    });
  });

  it('come from a flag, then the environment, then .env, then config.yml, and a blank is not set', () => {
    const files = {
      'config.yml': 'image: file\ncpus: 1\nprocesses: 1\ncapacity: 1\nmemory_mb:\n',
      '.env': 'LEMMING_IMAGE=dotenv\nLEMMING_CPUS=2\nLEMMING_PROCESSES=2\nLEMMING_CAPACITY=\n',
    };
    const env = { LEMMING_IMAGE: 'variable', LEMMING_CPUS: '3', LEMMING_PROCESSES: '' };

    expect(load(files, env, { image: 'flag', cpus: undefined }).settings).toMatchObject({
      image: 'flag',
      cpus: 3,
      processes: 2,
      capacity: 1,
      memory_mb: 4096,
    });
  });

  it('are read as people type and save them', () => {
    const typed =
      '\uFEFFNetwork: None \r\nallow_hosts:\r\n  - Example.com\r\n  -\r\nmounts: /a:/b:RW, /c:/d\r\n';

    expect(load({ 'config.yml': typed }).settings).toMatchObject({
      network: 'none',
      allow_hosts: ['example.com'],
      mounts: [
        { host: '/a', sandbox: '/b', writable: true },
        { host: '/c', sandbox: '/d', writable: false },
      ],
    });
  });

  it.each([
    ['config.yml', 'netwrok: none', '"netwrok"'],
    ['config.yml', 'network: none\nNetwork: open', 'must be unique at line 2'],
    ['config.yml', '- network', 'expected "key: value" lines'],
    ['config.yml', 'memory_mb: true', 'memory_mb'],
    ['config.yml', 'memory_mb: 4g', 'memory_mb'],
    ['config.yml', 'allow_hosts: [https://example.com]', 'not a URL'],
    ['config.yml', 'allow_hosts: [example.com:99999]', 'up to 65535'],
    ['config.yml', 'mounts: ["C:\\\\data:/data"]', 'expected /HOST_PATH:/SANDBOX_PATH'],
    ['.env', 'LEMMING_SANDBOX=off', 'sandbox'],
    ['.env', Buffer.from('\uFEFFLEMMING_NETWORK=none', 'utf16le'), 'save it as UTF-8'],
  ])('are refused with the cause for %s %#', (file, content, cause) => {
    expect(() => load({ [file]: content })).toThrow(cause);
  });

  it('are all in the manual', () => {
    const manual = readFileSync(installed('docs/operator-settings.md'), 'utf8');

    expect(Object.keys(settingsSchema.shape).filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
  });
});
