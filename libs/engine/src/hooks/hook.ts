export interface Hook {
  readonly name: string;
  /** A review hook runs on a checked change before it lands; a roadmap hook runs after a task has landed or failed. */
  readonly stage: 'review' | 'roadmap';
  readonly kind: 'prompt' | 'script';
  readonly source: 'project' | 'global' | 'built-in';
  readonly path: string;
  /** The prompt's template, or the script. */
  readonly text: string;
  readonly enabled: boolean;
  /** Why its file cannot be used, with the remedy. Such a hook is never enabled. */
  readonly problem?: string;
}
