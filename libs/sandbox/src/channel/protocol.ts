import type { Launch, Setup } from '@lemming/queue/job.js';

/**
 * The supervisor is the client of one HTTP/2 session over its stdio, and the executor is the server.
 * Bodies are JSON unless a route says otherwise.
 */
export const ROUTES = {
  /** Answered with the `Order`, once there is one. */
  order: '/order',
  /** Answered if the job must stop. */
  stop: '/stop',
  /** Takes a `Report`. */
  report: '/report',
  /** Takes the commits that the checkout has. Answered with a bundle, or 204. */
  bundle: '/bundle',
  /** Takes a bundle, and its commit in the `commit` header. */
  save: '/save',
  /** Takes the bytes of the output that the `stream` header names. */
  output: '/output',
  /** One connection, byte for byte: to the gateway, or to the one of `hostPorts` that the `port` header names. */
  tunnel: '/tunnel',
} as const;

export const WINDOW_BYTES = 512 * 1024;
export const MAX_TUNNELS = 200;
export const MAX_LOGIN_CHARS = 64 * 1024;
export const MAX_KEPT_FILE_BYTES = 16 * 1024 * 1024;

/** All that a supervisor learns of its job. It holds no key. */
export interface Order extends Setting {
  readonly token: string;
  /** Absent where the folder is the user's own. */
  readonly checkout?: {
    readonly commit: string;
    readonly subfolder: string;
    /** What to do with unsaved work in the checkout, if it has any. */
    readonly unsaved?: 'resume' | 'save';
    readonly saves: boolean;
  };
  readonly checkpointSeconds: number;
  /** `current` says that the checkout was last set up with this key. */
  readonly setup?: Setup & { readonly current: boolean };
  /** Absent where there is only unsaved work to save. */
  readonly launch?: Launch;
}

/** The part of an order that depends on the back end. */
export interface Setting {
  readonly folder: string;
  readonly env: Readonly<Record<string, string>>;
  /** Whether programs are pointed at the gateway's proxy. */
  readonly proxy: boolean;
  /** Ports of the host's loopback that appear on the sandbox's own, since no client sends `localhost` to a proxy. */
  readonly hostPorts?: readonly number[];
}

export type Report =
  /** Earlier work is safe, and the checkout is about to be reset. */
  | { readonly kind: 'resetting' }
  /** The checkout is new or damaged, and starts from nothing. */
  | { readonly kind: 'emptying' }
  /** From here on the checkout holds this job's work. */
  | { readonly kind: 'filled' }
  | { readonly kind: 'setting-up' }
  | { readonly kind: 'set-up' }
  | { readonly kind: 'started'; readonly port: number }
  | { readonly kind: 'renewed'; readonly login: string }
  /** After a stop: every process of the job is dead. */
  | { readonly kind: 'killed' }
  | {
      readonly kind: 'ended';
      readonly ending: Ending;
      readonly files: Readonly<Record<string, string>>;
      /** Why the last save failed, if it did. */
      readonly unsaved?: string;
    };

export type Ending =
  | { readonly kind: 'exited'; readonly code: number; readonly outOfMemory: boolean }
  | { readonly kind: 'stopped' }
  | { readonly kind: 'setup-failed'; readonly code: number }
  | { readonly kind: 'cannot-start' | 'lost'; readonly message: string };
