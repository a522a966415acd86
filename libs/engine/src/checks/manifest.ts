import { z } from 'zod';

const list = z.record(z.string(), z.unknown()).optional();
const manifestSchema = z.looseObject({
  scripts: z.record(z.string(), z.string()).optional(),
  packageManager: z.string().optional(),
  dependencies: list,
  devDependencies: list,
  optionalDependencies: list,
  workspaces: z.union([z.array(z.string()), z.record(z.string(), z.unknown())]).optional(),
});

/** A package.json, or undefined if it is broken. */
export function readManifest(text: string): z.infer<typeof manifestSchema> | undefined {
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
