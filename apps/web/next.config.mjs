import { resolve } from 'node:path';

/** @type {import('next').NextConfig} */
export default {
  output: 'export',
  trailingSlash: true,
  agentRules: false,
  turbopack: { root: resolve(import.meta.dirname, '../..') },
  // `npm run typecheck` checks the types, several times faster.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.next.json' },
  // Most builds are first builds, in `npm ci` or an image, and the server bundle only prints empty shells.
  experimental: {
    cpus: 1,
    turbopackFileSystemCacheForBuild: false,
    turbopackMinify: { server: false, client: true },
    turbopackSourceMaps: false,
    turbopackInputSourceMaps: false,
  },
};
