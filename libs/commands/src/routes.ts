export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface Route<Path extends string = string> {
  readonly method: Method;
  /** `{name}` stands for the input's field of that name. */
  readonly path: Path;
  /** 201 where something is made; those routes take an `Idempotency-Key`. */
  readonly status: 200 | 201;
}

const on =
  (method: Method, status: Route['status'] = 200) =>
  <const Path extends string>(path: Path): Route<Path> => ({ method, path, status });
const get = on('GET');
const create = on('POST', 201);
const post = on('POST');
const put = on('PUT');
const patch = on('PATCH');
const remove = on('DELETE');

const PROJECT = '/api/projects/{project}';
const TASK = `${PROJECT}/tasks/{id}` as const;
const RUN = `${PROJECT}/runs/{id}` as const;

/** Each group has a file in contracts/ and one in handlers/. Neither is loaded until the group is called. */
export const routeGroups = {
  overview: { getRoadmap: get(`${PROJECT}/roadmap`) },
  roadmap: {
    getContext: get(`${PROJECT}/context`),
    setContext: put(`${PROJECT}/context`),
    getConfig: get(`${PROJECT}/config`),
    editConfig: patch(`${PROJECT}/config`),
    setConfig: put(`${PROJECT}/config/{key}`),
  },
  tasks: {
    listTasks: get(`${PROJECT}/tasks`),
    addTask: create(`${PROJECT}/tasks`),
    deleteTasks: remove(`${PROJECT}/tasks`),
    getTask: get(TASK),
    editTask: patch(TASK),
    deleteTask: remove(TASK),
    waitForTask: get(`${TASK}/wait`),
  },
  status: {
    completeTask: post(`${TASK}/complete`),
    failTask: post(`${TASK}/fail`),
    rejectTask: post(`${TASK}/reject`),
    cancelTask: post(`${TASK}/cancel`),
    resetTask: post(`${TASK}/reset`),
    uncompleteTask: post(`${TASK}/uncomplete`),
    supersedeTask: post(`${TASK}/supersede`),
    answerTask: post(`${TASK}/answer`),
    retryTask: post(`${TASK}/retry`),
    ask: post(`${PROJECT}/attempt/question`),
    submit: post(`${PROJECT}/attempt/result`),
  },
  notes: {
    listProgress: get(`${TASK}/progress`),
    addProgress: create(`${TASK}/progress`),
    editProgress: put(`${TASK}/progress/{index}`),
    deleteProgress: remove(`${TASK}/progress/{index}`),
    getBrief: get(`${TASK}/brief`),
    setBrief: put(`${TASK}/brief`),
  },
  attempts: {
    listAttempts: get(`${TASK}/attempts`),
    getAttemptPrompt: get(`${TASK}/attempts/{attempt}/prompt`),
    getTranscript: get(`${TASK}/attempts/{attempt}/transcript`),
    getLog: get(`${TASK}/log`),
  },
  review: {
    getPrompt: get(`${TASK}/prompt`),
    getDiff: get(`${TASK}/diff`),
    revertTask: post(`${TASK}/revert`),
    getReport: get(`${PROJECT}/report`),
  },
  loop: {
    getLoop: get(`${PROJECT}/loop`),
    startLoop: post(`${PROJECT}/loop/start`),
    stopLoop: post(`${PROJECT}/loop/stop`),
    tryNow: remove('/api/waits'),
  },
  runs: {
    listRuns: get(`${PROJECT}/runs`),
    createRun: create(`${PROJECT}/runs`),
    getRun: get(RUN),
    resumeRun: post(`${RUN}/resume`),
    answerRun: post(`${RUN}/answer`),
    cleanupRun: remove(RUN),
  },
  hooks: {
    listHooks: get(`${PROJECT}/hooks`),
    setHooks: put(`${PROJECT}/hooks`),
    switchHooks: patch(`${PROJECT}/hooks`),
    installHooks: post('/api/hooks/install'),
  },
  memory: {
    listMemory: get(`${PROJECT}/memory`),
    addMemory: create(`${PROJECT}/memory`),
    deleteMemory: remove(`${PROJECT}/memory/{id}`),
    listSkills: get(`${PROJECT}/skills`),
  },
  files: {
    listFiles: get(`${PROJECT}/files`),
    getFile: get(`${PROJECT}/files/content`),
  },
  projects: {
    listProjects: get('/api/projects'),
    createProject: create('/api/projects'),
    getProject: get(PROJECT),
    startDemo: create('/api/demo'),
  },
  server: {
    getServer: get('/api/server'),
    runDoctor: post('/api/doctor'),
    listWorkers: get('/api/workers'),
    listTokens: get('/api/tokens'),
    createToken: create('/api/tokens'),
    revokeToken: remove('/api/tokens/{name}'),
    listRefusedHosts: get('/api/refused-hosts'),
  },
} as const;

export type Group = keyof typeof routeGroups;
export type NameIn<G extends Group> = G extends Group ? keyof (typeof routeGroups)[G] : never;
export type Name = NameIn<Group>;

type Routes = { readonly [G in Group as NameIn<G>]: G };
type RouteOf<N extends Name> = (typeof routeGroups)[Routes[N]] extends Record<N, infer R> ? R : never;

export const routes = Object.fromEntries(
  Object.entries(routeGroups).flatMap(([group, members]) =>
    Object.entries<Route>(members).map(([name, route]) => [name, { ...route, group }]),
  ),
) as { readonly [N in Name]: RouteOf<N> & Route & { readonly group: Group } };

/** The name that stands for an attempt's own project, or for a server's only one. */
export const OWN_PROJECT = '-';

/** Which roadmap a call is about. `run` picks that of an `exec` or `auto` run, and is always in the query. */
export interface Scope {
  readonly project: string;
  readonly run?: string;
}

export type ScopeOf<N extends Name> =
  RouteOf<N> extends Route<`${typeof PROJECT}${string}`> ? Scope : unknown;

export function isScoped(route: Route): boolean {
  return route.path.startsWith(PROJECT);
}

/** Input that is not in the path goes in the query for GET and DELETE, and in a JSON body otherwise. */
export function hasBody(route: Route): boolean {
  return route.method !== 'GET' && route.method !== 'DELETE';
}
