import { routes } from '@lemming/commands/routes.js';
import { ownRoutes } from './own-routes.js';

const table = [...Object.values(routes), ...Object.values(ownRoutes)].map(({ method, path }) => ({
  method,
  pattern: new RegExp(`^${path.replaceAll('.', '\\.').replace(/\{\w+\}/g, '[^/]*')}$`),
}));

/** The methods that a path takes, for the `Allow` header. None if there is no such path. */
export function methodsAt(path: string): string[] {
  const bare = path.replace(/\/$/, '');
  return table.filter(({ pattern }) => pattern.test(bare)).map(({ method }) => method);
}
