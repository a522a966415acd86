import { Refusal } from '@lemming/base/refusal.js';
import type { ApiRequest } from '@lemming/queue/job.js';
import { type Name, routes } from './routes.js';

export interface Match {
  readonly name: Name;
  readonly params: Readonly<Record<string, string>>;
  readonly query: URLSearchParams;
}

const table = Object.entries(routes).map(([name, { method, path }]) => ({
  name: name as Name,
  method,
  segments: path.split('/'),
}));

/** The path is taken as it was sent, so that an id such as `..` or `a/b` stays an id. */
export function matchRoute(request: ApiRequest): Match {
  const [path = '', ...query] = request.path.split('?');
  const given = path.replace(/\/$/, '').split('/');
  const route = table.find(
    ({ method, segments }) =>
      method === request.method &&
      segments.length === given.length &&
      segments.every((segment, index) => segment.startsWith('{') || segment === given[index]),
  );
  if (!route) throw new Refusal('not-found', 'No such operation. They are listed at /api/openapi.json.');
  const params = route.segments.flatMap((segment, index) =>
    segment.startsWith('{') ? [[segment.slice(1, -1), decode(given[index] ?? '')] as const] : [],
  );
  return {
    name: route.name,
    params: Object.fromEntries(params),
    query: new URLSearchParams(query.join('?')),
  };
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch (cause) {
    throw new Refusal('invalid', 'The path is not valid percent-encoded UTF-8.', { cause });
  }
}
