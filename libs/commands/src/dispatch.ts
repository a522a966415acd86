import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import type { Operator } from '@lemming/base/operator.js';
import type { Services } from '@lemming/engine/services.js';
import type { ApiRequest, ApiResponse } from '@lemming/queue/job.js';
import type { Project } from '@lemming/roadmap/project.js';
import { admit } from './access.js';
import { errorResponse } from './errors.js';
import type { Call, Operation } from './handler.js';
import type { Caller, Place } from './host.js';
import { parseInput } from './input.js';
import { matchRoute } from './match.js';
import { type Group, hasBody, isScoped, type Name, OWN_PROJECT, routes } from './routes.js';

async function loadGroup(group: Group): Promise<{ operation: (name: Name) => Operation }> {
  switch (group) {
    case 'overview':
      return import('./handlers/overview.js');
    case 'roadmap':
      return import('./handlers/roadmap.js');
    case 'tasks':
      return import('./handlers/tasks.js');
    case 'status':
      return import('./handlers/status.js');
    case 'notes':
      return import('./handlers/notes.js');
    case 'attempts':
      return import('./handlers/attempts.js');
    default:
      return (await import('./seldom.part.js')).groups[group]();
  }
}

/** Carries out one request. A refusal becomes a response; any other error is a fault, and is thrown. */
export async function dispatch(
  request: ApiRequest,
  caller: Caller,
  place: Place,
  signal?: AbortSignal,
): Promise<ApiResponse> {
  try {
    const { name, params, query } = matchRoute(request);
    const route = routes[name];
    const operation = (await loadGroup(route.group)).operation(name);
    admit(caller, operation);

    const { project = OWN_PROJECT, ...fields } = params;
    const run = isScoped(route) ? (query.get('run') ?? undefined) : undefined;
    if (run !== undefined && typeof caller !== 'string') {
      throw new Refusal('forbidden', 'An attempt can reach only its own roadmap. Name no run.');
    }
    const texts = [...query].filter(([key]) => key !== 'run' || run === undefined);
    const input = parseInput(operation.input(), {
      texts: [...texts, ...Object.entries(fields)],
      body: hasBody(route) ? request.body : undefined,
    });
    const scope = isScoped(route) ? await findRoadmap(place, project, run) : undefined;
    const body = await operation.handle(
      input,
      callOf({ caller, place, signal, projectName: project }, scope),
    );
    return { status: route.status, body };
  } catch (error) {
    if (isRefusal(error)) return errorResponse(error.code, error.message);
    throw error;
  }
}

/** Answers the `lemming` inside a sandbox, which can reach its own roadmap and nothing else. */
export function serveAttempt(operator: Operator): Services['serve'] {
  return (access, request) =>
    dispatch(request, access, {
      home: operator.home,
      operator: () => operator,
      project(name) {
        if (name === OWN_PROJECT) return access.project;
        throw new Refusal('forbidden', 'An attempt can reach only its own roadmap. Name no project.');
      },
    });
}

async function findRoadmap(place: Place, name: string, run: string | undefined): Promise<Project> {
  const project = place.project(name);
  if (run === undefined) return project;
  return (await import('./seldom.part.js')).sideRoadmap(project, run);
}

function callOf(base: Pick<Call, 'caller' | 'place' | 'signal' | 'projectName'>, scope?: Project): Call {
  const attempt = typeof base.caller === 'string' ? undefined : base.caller;
  return {
    ...base,
    attempt,
    get project() {
      if (!scope) throw new Error('This route names no project.');
      return scope;
    },
    read() {
      return attempt ? attempt.roadmap() : this.project.store.read();
    },
    update(change, options) {
      return attempt ? attempt.update(change, options) : this.project.store.update(change);
    },
    host() {
      if (base.place.host) return base.place.host;
      throw new Refusal('unavailable', 'This needs a server. Start `lemming serve`, and set LEMMING_URL.');
    },
  };
}
