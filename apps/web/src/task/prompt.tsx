import type { UseQueryResult } from '@tanstack/react-query';
import type { Task } from '@lemming/roadmap/schema.js';
import { useScope } from '../address/address.js';
import { useRead } from '../data/calls.js';
import { CopyButton } from '../ui/copy-button.js';
import { formatBytes } from '../ui/format.js';
import { Panel } from '../ui/section.js';
import { Loaded } from '../ui/states.js';

export function AttemptPrompt({ task, attempt }: { task: string; attempt: string }) {
  return (
    <Prompt
      title="Exactly what the agent was given"
      query={useRead('getAttemptPrompt', { ...useScope(), id: task, attempt })}
    />
  );
}

export function NextPrompt({ task }: { task: Task }) {
  return (
    <Prompt
      title="What the next attempt would be given"
      query={useRead('getPrompt', { ...useScope(), id: task.id }, { version: task })}
    />
  );
}

function Prompt({ title, query }: { title: string; query: UseQueryResult<{ text: string }> }) {
  return (
    <Loaded query={query}>
      {({ text }) => (
        <Panel
          heading={
            <>
              <h2 className="flex-1 font-medium">{title}</h2>
              <span className="text-xs text-muted">{formatBytes(new Blob([text]).size)}</span>
              <CopyButton text={text} label="Copy the prompt" />
            </>
          }
        >
          <pre className="p-3 text-xs leading-5 wrap-anywhere whitespace-pre-wrap">{text}</pre>
        </Panel>
      )}
    </Loaded>
  );
}
