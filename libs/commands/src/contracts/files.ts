import * as z from 'zod';
import type { Contracts } from '../contract.js';
import { pageOf, paging } from './fields.js';

const path = () => z.string().max(4096).describe("Relative to the project's folder.");

export const files = {
  listFiles: {
    summary: 'One folder of the project, folders first. Git data and .env files are hidden',
    access: 'read',
    input: () => z.strictObject({ path: path().default(''), ...paging() }),
    output: () =>
      pageOf(
        z.object({
          name: z.string(),
          path: z.string(),
          kind: z.enum(['folder', 'file']),
          size: z.int().optional(),
        }),
      ),
  },
  getFile: {
    summary: "A file's text, always inside JSON",
    access: 'read',
    input: () => z.strictObject({ path: path() }),
    output: () =>
      z.object({
        path: z.string(),
        size: z.int(),
        binary: z.boolean(),
        text: z.string().describe('Empty for a binary file.'),
        cut: z.boolean().describe('Only the first megabyte is given.'),
      }),
  },
} as const satisfies Contracts<'files'>;
