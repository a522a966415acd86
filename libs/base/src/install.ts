import { dirname, join } from 'node:path';
import { up } from 'empathic/package';

/** The path of something that ships with the package, such as `dist/web` or `docker`. */
export function installed(...parts: string[]): string {
  const manifest = up({ cwd: import.meta.dirname });
  if (!manifest) throw new Error(`No package.json above ${import.meta.dirname}`);
  return join(dirname(manifest), ...parts);
}
