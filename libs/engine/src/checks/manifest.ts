import * as z from 'zod';

const manifestSchema = z.looseObject({
  /** People keep comments here too, as lists. npm passes over all that is not text. */
  scripts: z.record(z.string(), z.string().catch('')).optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** A package.json, or undefined if it is missing or broken. */
export function readManifest(text: string | undefined): Manifest | undefined {
  try {
    return manifestSchema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}
