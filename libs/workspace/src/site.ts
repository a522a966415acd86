import type { LeftOut } from './folder/left-out.js';
import type { Repository } from './folder/repository.js';
import type { Store } from './store/store.js';

/** What the parts of an open workspace share. */
export interface Site {
  /** The repository's root, or the project's folder where there is no repository. */
  readonly root: string;
  readonly subfolder: string;
  readonly sharedDir: string;
  readonly repository?: Repository;
  readonly store: Store;
  readonly leftOut: LeftOut;
}
