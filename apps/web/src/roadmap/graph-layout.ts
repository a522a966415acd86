import { graphlib, layout } from '@dagrejs/dagre';
import { directWaits, isOpen } from '@lemming/roadmap/graph.js';
import type { Task } from '@lemming/roadmap/schema.js';

export const NODE = { width: 184, height: 52 };

/** Layout takes seconds for thousands of nodes, and nobody could read the result. */
const MOST_NODES = 120;
const DONE_NODES = 20;

export interface Point {
  x: number;
  y: number;
}

interface Shape {
  ids: string[];
  edges: { source: string; target: string; byOrder: boolean }[];
}

/** The tasks around the first open one. `shape` is text, so that two shapes compare by value. */
export function shapeOf(tasks: readonly Task[]): { drawn: Task[]; shape: string; leftOut: number } {
  const waits = directWaits(tasks, ({ status }) => status !== 'cancelled' && status !== 'superseded');
  const all = [...waits.keys()];
  const firstOpen = all.findIndex(isOpen);
  const start = Math.max(
    0,
    Math.min(firstOpen === -1 ? Infinity : firstOpen - DONE_NODES, all.length - MOST_NODES),
  );
  const drawn = new Set(all.slice(start, start + MOST_NODES));
  const edges = [...drawn].flatMap((task) => {
    const before = (waits.get(task) ?? []).filter((other) => drawn.has(other));
    // A task without `needs` waits for all above it. An arrow from the end of each chain says as much.
    const implied = new Set(task.needs ? [] : before.flatMap((other) => waits.get(other) ?? []));
    return before
      .filter((other) => !implied.has(other))
      .map((other) => ({ source: other.id, target: task.id, byOrder: !task.needs }));
  });
  const shape: Shape = { ids: [...drawn].map(({ id }) => id), edges };
  return { drawn: [...drawn], shape: JSON.stringify(shape), leftOut: all.length - drawn.size };
}

export function layOut(shape: string, across: boolean) {
  const { ids, edges } = JSON.parse(shape) as Shape;
  // Dagre keeps nodes in plain objects, where an id such as "constructor" is not safe.
  const key = (id: string) => `task ${id}`;
  const boxes = new Map(ids.map((id) => [id, { ...NODE, x: 0, y: 0 }]));
  const graph = new graphlib.Graph().setGraph({ rankdir: across ? 'LR' : 'TB', nodesep: 20, ranksep: 36 });
  for (const [id, box] of boxes) graph.setNode(key(id), box);
  const routes = edges.map((edge) => ({ ...edge, points: [] as Point[] }));
  for (const route of routes) graph.setEdge(key(route.source), key(route.target), route);
  layout(graph);
  return {
    edges: routes,
    nodes: new Map(
      [...boxes].map(([id, { x, y }]) => [id, { x: x - NODE.width / 2, y: y - NODE.height / 2 }]),
    ),
  };
}
