import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import compression from 'compression';
import express, { type Response, Router } from 'express';
import { LRUCache } from 'lru-cache';
import { readText } from '@lemming/base/files.js';
import { pagePolicy } from './content-policy.js';

/** Serves the exported dashboard. Its files hold no data, so they need no token. */
export function dashboard(folder: string): Router {
  const policies = new LRUCache<string, string>({ max: 50, memoMethod: pagePolicy });
  const setPolicy = (response: Response, html: string) =>
    response.set('content-security-policy', policies.memo(html));

  const files = express.static(folder, {
    cacheControl: false,
    setHeaders(response, path) {
      const hashedName = path.startsWith(join(folder, '_next', 'static') + sep);
      response.set('cache-control', hashedName ? 'public, max-age=31536000, immutable' : 'no-cache');
      if (path.endsWith('.html')) setPolicy(response, readFileSync(path, 'utf8'));
    },
  });

  return Router().use(compression(), files, (_request, response) => {
    const html = readText(join(folder, '404.html'));
    if (html) setPolicy(response, html).status(404).type('html').send(html);
    else response.status(404).type('text').send('The dashboard is not built. Run `npm run build`.\n');
  });
}
