import { execFileSync } from 'node:child_process';

/** Tests start the real programs, so these must be built from the source as it is now. */
export default function buildPrograms() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
