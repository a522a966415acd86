import '@xyflow/react/dist/base.css';
import {
  Background,
  BaseEdge,
  type Edge,
  type EdgeProps,
  type Node,
  type NodeProps,
  Handle,
  MarkerType,
  Panel,
  Position,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import { clsx } from 'clsx';
import { curveBasis, line } from 'd3-shape';
import { Minus, Plus, Scan, Waypoints } from 'lucide-react';
import { useMemo, useState } from 'react';
import { isOpen } from '@lemming/roadmap/graph.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { taskAddress, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { StatusIcon } from '../tasks/marks.js';
import { IconButton } from '../ui/button.js';
import { firstLine } from '../ui/format.js';
import { Empty } from '../ui/states.js';
import { layOut, NODE, type Point, shapeOf } from './graph-layout.js';

type TaskNode = Node<{ task: Task }>;
type Arrow = Edge<{ points: Point[] }>;

const NODE_TYPES = { task: TaskBox };
const EDGE_TYPES = { default: RoutedArrow };
const EDGE = { markerEnd: { type: MarkerType.ArrowClosed, color: 'var(--muted)' } };
/** So many tasks at the front of the work are in view at first. */
const IN_VIEW = 12;

export function Graph({ tasks }: { tasks: readonly Task[] }) {
  const { drawn, shape, leftOut } = useMemo(() => shapeOf(tasks), [tasks]);
  const [across] = useState(() => innerWidth > innerHeight);
  // A new note or status moves nothing, so the layout is kept while the shape is the same.
  const places = useMemo(() => layOut(shape, across), [shape, across]);
  if (drawn.length === 0)
    return (
      <Empty icon={Waypoints} title="Nothing to draw">
        The graph shows which task waits for which.
      </Empty>
    );

  const nodes = drawn.map((task): TaskNode => ({
    id: task.id,
    type: 'task',
    data: { task },
    position: places.nodes.get(task.id) ?? { x: 0, y: 0 },
    ...NODE,
    measured: NODE,
  }));
  const edges = places.edges.map(({ source, target, byOrder, points }): Arrow => ({
    data: { points },
    ...EDGE,
    id: JSON.stringify([source, target]),
    source,
    target,
    style: { stroke: 'var(--muted)', strokeDasharray: byOrder ? '4 4' : undefined },
  }));
  const front = Math.max(0, drawn.findIndex(isOpen) - IN_VIEW / 2);
  return (
    <div className="flex flex-1 flex-col gap-2 pt-4">
      <div className="relative min-h-104 flex-1 overflow-hidden rounded-lg border bg-sunken">
        <div className="absolute inset-0">
          <ReactFlow
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            fitView
            fitViewOptions={{
              nodes: nodes.slice(front, front + IN_VIEW),
              minZoom: 0.55,
              maxZoom: 1,
              padding: '16px',
            }}
            minZoom={0.1}
            nodesDraggable={false}
            nodesConnectable={false}
            nodesFocusable={false}
            edgesFocusable={false}
            elementsSelectable={false}
            zoomOnScroll={false}
            preventScrolling={false}
            proOptions={{ hideAttribution: true }}
          >
            <Background color="var(--edge)" />
            <Zoom />
          </ReactFlow>
        </div>
      </div>
      <p className="text-xs text-muted">
        A solid arrow is a need. A dashed one comes from the order of the roadmap.
        {leftOut > 0 && ` ${leftOut.toLocaleString('en')} tasks further from the work at hand are left out.`}
      </p>
    </div>
  );
}

const curve = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

/** Follows the layout's route, which goes around the boxes. */
function RoutedArrow({ data, markerEnd, style }: EdgeProps<Arrow>) {
  return <BaseEdge path={curve(data?.points ?? []) ?? ''} markerEnd={markerEnd} style={style} />;
}

function TaskBox({ data: { task }, positionAbsoluteX, positionAbsoluteY }: NodeProps<TaskNode>) {
  const flow = useReactFlow();
  return (
    <ViewLink
      href={taskAddress(useScope(), task.id)}
      draggable={false}
      onFocus={({ target }) => {
        if (target.matches(':focus-visible'))
          void flow.setCenter(positionAbsoluteX + NODE.width / 2, positionAbsoluteY + NODE.height / 2, {
            zoom: flow.getZoom(),
          });
      }}
      className={clsx(
        'pointer-events-auto flex size-full items-center gap-2 rounded-lg border bg-raised px-2.5 shadow-xs hover:bg-hover',
        task.status === 'in_progress' ? 'border-busy' : 'border-edge',
      )}
    >
      <Handle type="target" position={Position.Top} className="invisible" />
      <StatusIcon status={task.status} />
      <span className="line-clamp-2 text-xs font-medium wrap-anywhere">{firstLine(task.description)}</span>
      <Handle type="source" position={Position.Bottom} className="invisible" />
    </ViewLink>
  );
}

function Zoom() {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-right" className="flex rounded-lg border bg-raised p-0.5 shadow-xs">
      <IconButton icon={Minus} label="Zoom out" onClick={() => void flow.zoomOut()} />
      <IconButton icon={Plus} label="Zoom in" onClick={() => void flow.zoomIn()} />
      <IconButton icon={Scan} label="Show all" onClick={() => void flow.fitView({ maxZoom: 1 })} />
    </Panel>
  );
}
