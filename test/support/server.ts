import { beforeRemoval, scratch } from './scratch.js';
import { launchServer, type Server, type ServerSetting } from './server-process.js';

export type { Server };

/** Starts the real `lemming serve` on a free port, with a home of its own. It is stopped when the test file ends. */
export async function startServer(setting: Partial<ServerSetting> = {}): Promise<Server> {
  const server = await launchServer({
    ...setting,
    folder: setting.folder ?? scratch(),
    home: setting.home ?? scratch(),
  });
  beforeRemoval(() => server.stop());
  return server;
}
