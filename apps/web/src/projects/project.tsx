import type { Output } from '@lemming/commands/catalog.js';
import { useRead } from '../data/calls.js';
import { FILL, type Tone } from '../ui/tone.js';

export type Project = Output<'getProject'>;

/** The shell keeps this list fresh. */
export const useProjects = () => useRead('listProjects', { limit: 10_000 });

export const STATES: Record<Project['state'], { label: string; tone: Tone }> = {
  idle: { label: 'Idle', tone: 'plain' },
  running: { label: 'Running', tone: 'busy' },
  stopping: { label: 'Stopping', tone: 'busy' },
  paused: { label: 'Paused', tone: 'warn' },
  waiting: { label: 'Waiting', tone: 'violet' },
  broken: { label: 'Broken roadmap', tone: 'bad' },
};

export function StateDot({ project }: { project: Project }) {
  const { label, tone } =
    project.counts.blocked > 0 ? ({ label: 'Needs you', tone: 'warn' } as const) : STATES[project.state];
  return (
    <span title={label} className="mx-1 size-2 shrink-0 rounded-full" style={{ background: FILL[tone] }}>
      <span className="sr-only">{label}:</span>
    </span>
  );
}
