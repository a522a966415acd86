import {
  FilePen,
  FileText,
  Globe,
  LoaderCircle,
  type LucideIcon,
  Search,
  SquareTerminal,
  Wrench,
} from 'lucide-react';
import { useMemo } from 'react';
import { formatSeconds } from '@lemming/base/time.js';
import { Output } from '../ui/ansi.js';
import { Badge } from '../ui/badge.js';
import { Chevron } from '../ui/chevron.js';
import { firstLine } from '../ui/format.js';
import type { TranscriptRow } from './rows.js';

/** The argument that says most about a call, by the names that agents' tools give it. */
const TELLING = ['command', 'cmd', 'pattern', 'query', 'file_path', 'path', 'url', 'description'];

const ICONS: [name: RegExp, icon: LucideIcon][] = [
  [/web|fetch|url/i, Globe],
  [/bash|shell|command|exec/i, SquareTerminal],
  [/write|edit|patch|replace|change/i, FilePen],
  [/grep|glob|search|find|list/i, Search],
  [/read|view/i, FileText],
];

/** A call's input is JSON for most runners, and plain text for some. */
function argumentsOf(input: string): [name: string, value: string][] {
  try {
    const parsed: unknown = JSON.parse(input);
    if (typeof parsed !== 'object' || !parsed || Array.isArray(parsed)) return [['', input]];
    return Object.entries(parsed).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
  } catch {
    return input ? [['', input]] : [];
  }
}

interface ToolCallProps {
  call: { name: string; input: string };
  result?: TranscriptRow['result'];
  seconds?: number;
  running: boolean;
  open: boolean;
  onToggle: () => void;
}

export function ToolCall({ call, result, seconds = 0, running, open, onToggle }: ToolCallProps) {
  const given = useMemo(() => argumentsOf(call.input), [call.input]);
  const [, summary = ''] =
    TELLING.flatMap((wanted) => given.filter(([name]) => name === wanted))[0] ?? given[0] ?? [];
  const Icon = ICONS.find(([name]) => name.test(call.name))?.[1] ?? Wrench;
  return (
    <div className="py-px">
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="-mx-1.5 flex h-7.5 w-[calc(100%+0.75rem)] items-center gap-2 rounded-md px-1.5 text-left text-xs -outline-offset-2 hover:bg-hover"
      >
        <Chevron open={open} />
        <Icon size={14} className="shrink-0 text-muted" />
        <span className="max-w-[50%] shrink-0 truncate font-semibold">{call.name}</span>
        <span className="flex-1 truncate font-mono text-soft">{firstLine(summary)}</span>
        {result?.failed && <Badge tone="bad">Failed</Badge>}
        {seconds >= 1 && <span className="text-muted tabular-nums">{formatSeconds(seconds)}</span>}
        {!result && running && (
          <LoaderCircle
            size={14}
            role="img"
            aria-label="Running"
            className="shrink-0 animate-spin text-busy"
          />
        )}
      </button>
      {open && (
        <div className="mt-0.5 mb-1.5 divide-y rounded-md border bg-surface md:ml-5.5">
          {given.map(([name, value]) => (
            <Part key={name} name={name || 'input'} text={value} />
          ))}
          {result && <Part name="result" text={result.output || '(no output)'} />}
        </div>
      )}
    </div>
  );
}

function Part({ name, text }: { name: string; text: string }) {
  return (
    <div className="px-3 py-2">
      <p className="text-xs text-muted">{name}</p>
      <Output text={text} />
    </div>
  );
}
