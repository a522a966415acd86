import { join } from 'node:path';

/** What a server keeps in LEMMING_HOME. */
export function serverFiles(home: string) {
  const folder = join(home, 'server');
  return {
    ownerToken: join(folder, 'token'),
    credentials: join(folder, 'credentials.json'),
    credentialsLock: join(folder, 'credentials.lock'),
    repeats: join(folder, 'repeats'),
    /** Where new projects go when one folder is served, not a folder of projects. */
    projects: join(folder, 'projects'),
    tunnelConfig: join(folder, 'cloudflared.yml'),
    programs: join(folder, 'bin'),
  };
}
