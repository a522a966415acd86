import {
  Circle,
  CircleArrowRight,
  CircleCheck,
  CircleHelp,
  CircleSlash,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  ShieldAlert,
  ShieldCheck,
  ShieldOff,
} from 'lucide-react';
import type { AttemptRecord, Outcome } from '@lemming/engine/state/attempt-record.js';
import type { RunEnd } from '@lemming/engine/state/run-record.js';
import type { Status, Verdict } from '@lemming/roadmap/schema.js';
import type { Tone } from '../ui/tone.js';

interface Label {
  label: string;
  tone: Tone;
}

export const STATUSES: Record<Status, Label & { icon: LucideIcon }> = {
  pending: { label: 'Pending', tone: 'plain', icon: Circle },
  in_progress: { label: 'In progress', tone: 'busy', icon: LoaderCircle },
  blocked: { label: 'Blocked', tone: 'warn', icon: CircleHelp },
  completed: { label: 'Completed', tone: 'good', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  cancelled: { label: 'Cancelled', tone: 'plain', icon: CircleSlash },
  superseded: { label: 'Superseded', tone: 'plain', icon: CircleArrowRight },
};

export const VERDICTS: Record<Verdict, Label & { icon: LucideIcon; meaning: string }> = {
  verified: {
    label: 'Verified',
    tone: 'good',
    icon: ShieldCheck,
    meaning: 'The check passed on what landed.',
  },
  waived: { label: 'Waived', tone: 'warn', icon: ShieldAlert, meaning: 'It landed under a waiver.' },
  unchecked: { label: 'Unchecked', tone: 'plain', icon: ShieldOff, meaning: 'No check vouches for it.' },
};

const OUTCOMES: Record<Outcome, Label> = {
  landed: { label: 'Landed', tone: 'good' },
  'gave-up': { label: 'Gave up', tone: 'bad' },
  blocked: { label: 'Blocked', tone: 'warn' },
  'no-result': { label: 'No result', tone: 'bad' },
  'check-failed': { label: 'Check failed', tone: 'bad' },
  conflict: { label: 'Conflict', tone: 'bad' },
  'timed-out': { label: 'Timed out', tone: 'bad' },
  stalled: { label: 'Stalled', tone: 'bad' },
  'over-budget': { label: 'Over budget', tone: 'warn' },
  cancelled: { label: 'Cancelled', tone: 'plain' },
  limited: { label: 'Usage limit', tone: 'violet' },
  interrupted: { label: 'Interrupted', tone: 'plain' },
  crashed: { label: 'Crashed', tone: 'plain' },
  'provider-trouble': { label: 'Provider trouble', tone: 'bad' },
  'setup-problem': { label: 'Set-up problem', tone: 'warn' },
};

export const outcomeLabel = (outcome?: Outcome): Label =>
  outcome ? OUTCOMES[outcome] : { label: 'Running', tone: 'busy' };

export const STEPS: Record<string, string> = {
  agent: 'Working',
  check: 'Checking',
  review: 'Reviewing',
  land: 'Landing',
  replan: 'Replanning',
  done: 'Done',
} satisfies Record<AttemptRecord['step'], string>;

export const RUN_ENDS: Record<RunEnd, Label> = {
  finished: { label: 'Finished', tone: 'good' },
  failed: { label: 'Failed', tone: 'bad' },
  blocked: { label: 'Blocked', tone: 'warn' },
  stopped: { label: 'Stopped', tone: 'plain' },
  'over-budget': { label: 'Over budget', tone: 'warn' },
  'setup-problem': { label: 'Set-up problem', tone: 'bad' },
};
