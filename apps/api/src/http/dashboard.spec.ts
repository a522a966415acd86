import { hash } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { scratch } from '../../../../test/support/scratch.js';
import { dashboard } from './dashboard.js';

const SCRIPT = 'self.queue.push("<b>é</b> &amp;")';
const allowed = (script: string) => `script-src 'self' 'sha256-${hash('sha256', script, 'base64')}';`;

let server: Server;
const get = (path: string) => fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`);

beforeAll(async () => {
  const folder = scratch({
    'task/index.html': `<script src="/a.js"></script><!-- <script>no()</script> --><p><script>${SCRIPT}</script>`,
    '404.html': '<script>lost()</script>',
    '_next/static/a.js': 'run();'.repeat(1000),
  });
  server = express().use(dashboard(folder)).listen(0, '127.0.0.1');
  await once(server, 'listening');
});

afterAll(() => server.close().closeAllConnections());

it("allows a page its own inline scripts and no other's", async () => {
  const [page, missing] = [await get('/task/?id=1'), await get('/nothing/')];

  expect(page.headers.get('content-security-policy')).toContain(allowed(SCRIPT));
  expect(page.headers.get('content-security-policy')).not.toContain('unsafe');
  expect(missing.status).toBe(404);
  expect(missing.headers.get('content-security-policy')).toContain(allowed('lost()'));
});

it('lets a browser keep hashed files for good, and no page', async () => {
  const { headers } = await get('/_next/static/a.js');

  expect(headers.get('cache-control')).toContain('immutable');
  expect(headers.has('content-encoding')).toBe(true);
  expect((await get('/task/')).headers.get('cache-control')).toBe('no-cache');
});
