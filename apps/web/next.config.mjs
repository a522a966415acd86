import { resolve } from 'node:path';

/** @type {import('next').NextConfig} */
export default {
  output: 'export',
  trailingSlash: true,
  agentRules: false,
  turbopack: { root: resolve(import.meta.dirname, '../..') },
  // `npm run typecheck` checks the types, several times faster.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'tsconfig.next.json' },
};
