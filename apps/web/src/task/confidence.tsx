import { Meter } from '@base-ui/react/meter';
import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Confidence } from '@lemming/engine/state/attempt-record.js';
import { addressOf, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { Badge } from '../ui/badge.js';
import { Section } from '../ui/section.js';

/** The score that the confidence gate asks for. */
const BAR = 9;

export function ConfidenceView({ confidence }: { confidence: Confidence }) {
  const { project } = useScope();
  const { root_cause, solution, evidence, falsifiers, gaps, criteria } = confidence;
  return (
    <Section
      title="Confidence"
      hint="The agent’s own account. It can stop a task, but only a check passes one."
    >
      <div className="divide-y rounded-lg border *:p-3">
        <div className="grid grid-cols-2 gap-6">
          <Score label="Root cause" value={root_cause} />
          <Score label="Solution" value={solution} />
        </div>
        <List
          title="Evidence"
          items={evidence.map(({ kind, note, file, line }) => (
            <>
              <Badge>{kind}</Badge> {note}{' '}
              {file && (
                <ViewLink
                  href={addressOf('files', { project, path: file, line: line?.toString() })}
                  className="font-mono text-xs text-soft underline"
                >
                  {[file, line].filter(Boolean).join(':')}
                </ViewLink>
              )}
            </>
          ))}
        />
        <List
          title="Criteria"
          items={criteria.map(({ criterion, met }) => (
            <span key={criterion} className="flex gap-2">
              {met ? (
                <Check size={14} role="img" aria-label="Met" className="mt-0.75 shrink-0 text-good" />
              ) : (
                <X size={14} role="img" aria-label="Not met" className="mt-0.75 shrink-0 text-bad" />
              )}
              {criterion}
            </span>
          ))}
        />
        <List title="What would prove it wrong" items={falsifiers} />
        <List title="Gaps" items={gaps} />
      </div>
    </Section>
  );
}

function Score({ label, value }: { label: string; value: number }) {
  return (
    <Meter.Root value={value} max={10} className="grid grid-cols-[1fr_auto] gap-y-1.5">
      <Meter.Label className="text-soft">{label}</Meter.Label>
      <Meter.Value className="font-medium tabular-nums">{() => `${value} / 10`}</Meter.Value>
      <Meter.Track className="col-span-2 h-1.5 rounded-full bg-line">
        <Meter.Indicator className={`rounded-full ${value >= BAR ? 'bg-good-fill' : 'bg-warn-fill'}`} />
      </Meter.Track>
    </Meter.Root>
  );
}

function List({ title, items }: { title: string; items: ReactNode[] }) {
  if (items.length === 0) return null;
  return (
    <div>
      <h3 className="mb-1.5 text-xs font-medium text-muted">{title}</h3>
      <ul className="space-y-1.5 wrap-anywhere">
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </div>
  );
}
