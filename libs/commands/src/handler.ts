import type { AttemptAccess } from '@lemming/engine/services.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';
import type { Output, ParsedInput } from './catalog.js';
import type { Contract } from './contract.js';
import type { Caller, Host, Place } from './host.js';
import type { Group, Name, NameIn } from './routes.js';

/** One call, after its caller was admitted and its input was validated. */
export interface Call {
  readonly caller: Caller;
  /** Set when the caller is an attempt. */
  readonly attempt?: AttemptAccess;
  readonly place: Place;
  readonly signal?: AbortSignal;
  /** The name in the path, and the roadmap that the scope selects. Only for routes under a project. */
  readonly projectName: string;
  readonly project: Project;
  read(): Promise<Roadmap>;
  update(change: (roadmap: Roadmap) => Roadmap, options?: { adds: number }): Promise<Roadmap>;
  /** Refuses where there is no server. */
  host(): Host;
}

type Admission = Omit<Contract, 'output'>;

type Handler<N extends Name> = (input: ParsedInput<N>, call: Call) => Output<N> | Promise<Output<N>>;

export interface Operation extends Admission {
  handle(input: unknown, call: Call): unknown;
}

/** Pairs a group's contracts with their handlers. */
export function implement<G extends Group>(
  contracts: Record<NameIn<G>, Admission>,
  handlers: { [N in NameIn<G>]: Handler<N> },
): (name: Name) => Operation {
  return (name) => ({ ...contracts[name as NameIn<G>], handle: handlers[name as NameIn<G>] }) as Operation;
}
