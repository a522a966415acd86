import { join } from 'node:path';

/** Points tools at a folder that lasts as long as the checkout, since a job's HOME does not outlive it. */
export function cacheEnv(folder: string): Record<string, string> {
  return {
    XDG_CACHE_HOME: folder,
    npm_config_cache: join(folder, 'npm'),
    YARN_GLOBAL_FOLDER: join(folder, 'yarn-global'),
    PNPM_HOME: join(folder, 'pnpm-home'),
    CARGO_HOME: join(folder, 'cargo'),
    GOPATH: join(folder, 'go'),
    GRADLE_USER_HOME: join(folder, 'gradle'),
  };
}
