import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import type { Input, Output } from '@lemming/commands/catalog.js';
import { type CallOptions, createClient, type Transport } from '@lemming/commands/client.js';
import { type Marker, markerFile } from '@lemming/commands/marker.js';
import { isScoped, type Name, OWN_PROJECT, routes, type ScopeOf } from '@lemming/commands/routes.js';
import type { Project } from '@lemming/roadmap/project.js';
import { httpTransport } from './http-transport.js';

/** The options that choose a roadmap. */
export interface Globals {
  readonly tasksFile?: string;
  readonly project?: string;
  readonly run?: string;
}

/** Calls an operation on the chosen roadmap, or on that of `input.run`. */
export type Call = <N extends Name>(
  name: N,
  input: Input<N> & { run?: string },
  options?: CallOptions,
) => Promise<Output<N>>;

export interface Session {
  readonly call: Call;
  /** The project's own roadmap. Absent where a server or a sandbox's gateway has the files. */
  readonly project?: Project;
}

export function inSandbox({ env } = process): boolean {
  return Boolean(
    env.LEMMING_URL && (env.LEMMING_PARENT_TASK_ID || env.LEMMING_PROMPT_FILE || env.LEMMING_IN_CONTAINER),
  );
}

export async function openSession(globals: Globals): Promise<Session> {
  const { LEMMING_URL: url, LEMMING_TOKEN: token, LEMMING_PROJECT: named } = process.env;
  if (url && inSandbox())
    return { call: bind(await httpTransport(url, token), globals.project ?? OWN_PROJECT, globals.run) };

  const folder = globals.tasksFile ? dirname(globals.tasksFile) : '.';
  const marker = readMarker(folder);
  const address = url || (marker && markedAddress(marker, folder, token));
  if (address) {
    const name = globals.project ?? (named || marker?.project);
    if (globals.tasksFile && name === undefined) {
      throw new Refusal(
        'invalid',
        'A server has its own roadmaps. Unset LEMMING_URL, or use --project NAME.',
      );
    }
    return { call: bind(await httpTransport(address, token), name ?? OWN_PROJECT, globals.run) };
  }
  if (globals.project !== undefined) {
    throw new Refusal('invalid', "--project names a server's project. Set LEMMING_URL, or use -C FOLDER.");
  }
  return openLocalSession(globals);
}

export async function openLocalSession(globals: Globals): Promise<Session> {
  const { project, transport } = (await import('./local.part.js')).openLocal(globals.tasksFile);
  return { call: bind(transport, OWN_PROJECT, globals.run), project };
}

function bind(transport: Transport, project: string, run?: string): Call {
  const client = createClient(transport);
  return <N extends Name>(name: N, input: Input<N>, options?: CallOptions) =>
    client(
      name,
      { ...(isScoped(routes[name]) && { project, run }), ...input } as Input<N> & ScopeOf<N>,
      options,
    );
}

function readMarker(folder: string): Pick<Marker, 'project' | 'url'> | undefined {
  const file = markerFile(folder);
  if (!existsSync(file)) return undefined;
  try {
    const { project, url } = JSON.parse(readFileSync(file, 'utf8')) as Record<string, unknown>;
    return { project: String(project), url: String(url) };
  } catch (cause) {
    throw new Refusal('invalid', `Cannot read ${file}. Delete it if no server owns this project.`, { cause });
  }
}

/** The marker is a file in a project, so it must not be able to send the token off this machine. */
function markedAddress({ url }: Pick<Marker, 'url'>, folder: string, token?: string): string {
  if (token && ['127.0.0.1', 'localhost', '[::1]'].includes(URL.parse(url)?.hostname ?? '')) return url;
  throw new Refusal(
    'unavailable',
    `A server in a container owns this project. Set LEMMING_URL and LEMMING_TOKEN to use it, or delete ${markerFile(folder)} if it is gone for good.`,
  );
}

/** The part of the program that starts agents and changes the operator's settings. A sandbox does not have it. */
export function onHost(): Promise<typeof import('./operator.part.js')> {
  refuseInSandbox();
  return import('./operator.part.js');
}

export function refuseInSandbox(): void {
  if (inSandbox())
    throw new Refusal('forbidden', "This command is the operator's. An attempt cannot run it.");
}

export function localProject({ project }: Session, command: string): Project {
  if (project) return project;
  throw new Refusal(
    'invalid',
    `\`lemming ${command}\` works on this machine's files only. Unset LEMMING_URL.`,
  );
}
