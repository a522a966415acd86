import type { Source } from '../source.js';

export interface Installation {
  readonly command: string;
  /** What it depends on besides the files that match `lockfiles`. */
  readonly inputs?: readonly unknown[];
}

/** What a project's files suggest, for one language or build tool. */
export interface Toolchain {
  readonly name: string;
  /** The paths that say which dependencies a project has. Setup runs again when one of them changes. */
  readonly lockfiles?: RegExp;
  check(source: Source): Promise<string | undefined>;
  setup?(source: Source): Promise<Installation | undefined>;
}
