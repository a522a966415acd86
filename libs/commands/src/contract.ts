import type * as z from 'zod';
import type { AttemptAccess } from '@lemming/engine/services.js';
import type { Group, NameIn } from './routes.js';

/** One operation as callers see it. Its schemas are functions, so that a command builds only its own. */
export interface Contract {
  readonly summary: string;
  /** The least token that may call it. `attempt` is for a sandbox alone. */
  readonly access: 'read' | 'full' | 'attempt';
  /** The roles of an attempt that may call it too. */
  readonly roles?: readonly AttemptAccess['role'][];
  /** The path's fields and the query or body as one object, without the scope. Unknown keys are refused. */
  readonly input: () => z.ZodObject;
  readonly output: () => z.ZodType;
}

export type Contracts<G extends Group> = Record<NameIn<G>, Contract>;

export const ANY_ROLE = ['task', 'review', 'roadmap', 'reader'] as const;
export const WRITING_ROLES = ['task', 'review', 'roadmap'] as const;
