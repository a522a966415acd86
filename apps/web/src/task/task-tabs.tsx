import type { UseQueryResult } from '@tanstack/react-query';
import { Hourglass } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useState } from 'react';
import type { AttemptRecord } from '@lemming/engine/state/attempt-record.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { setParam, taskAddress, useChoice, useParam, useScope } from '../address/address.js';
import { Log } from '../stream/log.js';
import { Transcript } from '../stream/transcript.js';
import { outcomeLabel } from '../tasks/labels.js';
import { Select } from '../ui/field.js';
import { Empty, Loaded, Loading } from '../ui/states.js';
import { Tabs } from '../ui/tabs.js';
import { clockTime } from '../ui/time.js';
import { Checks } from './checks.js';
import { Overview } from './overview.js';
import { AttemptPrompt, NextPrompt } from './prompt.js';

const Diff = dynamic(async () => (await import('./diff.js')).Diff, { ssr: false, loading: Loading });

const TABS = {
  overview: 'Overview',
  transcript: 'Transcript',
  checks: 'Checks',
  diff: 'Diff',
  prompt: 'Prompt',
  log: 'Log',
};
type Tab = keyof typeof TABS;
const OF_ONE_ATTEMPT: Tab[] = ['transcript', 'checks', 'prompt'];

export function TaskTabs({
  task,
  attempts,
}: {
  task: Task;
  attempts: UseQueryResult<{ items: AttemptRecord[] }>;
}) {
  const scope = useScope();
  // A running task opens on what it is doing, and stays there when it ends.
  const [firstTab] = useState<Tab>(task.status === 'in_progress' ? 'transcript' : 'overview');
  const tab = useChoice('tab', TABS) ?? firstTab;
  const chosen = useParam('attempt');
  const records = attempts.data?.items ?? [];
  const newest = records.at(-1);
  const attempt = records.find(({ id }) => id === chosen) ?? newest;

  const counts: Record<string, number | undefined> = {
    checks: attempt?.checks.length,
    diff: newest?.change?.files.length,
  };
  const tabs = Object.entries(TABS).map(([name, label]) => ({
    label,
    href: taskAddress(scope, task.id, { tab: name, attempt: chosen }),
    current: name === tab,
    count: counts[name],
  }));
  const options = Object.fromEntries(
    records.map(({ id, number, outcome, started_at }) => [
      id,
      `Attempt ${number}, ${clockTime(started_at)}: ${outcomeLabel(outcome).label.toLowerCase()}`,
    ]),
  );

  function ofAttempt() {
    if (tab === 'overview') return <Overview task={task} attempts={records} />;
    if (tab === 'prompt' && (!attempt || (task.status === 'pending' && !chosen)))
      return <NextPrompt task={task} />;
    if (!attempt)
      return (
        <Empty icon={Hourglass} title="No attempt yet">
          This fills in once an agent takes the task.
        </Empty>
      );
    if (tab === 'checks') return <Checks attempt={attempt} />;
    if (tab === 'prompt') return <AttemptPrompt task={task.id} attempt={attempt.id} />;
    if (tab === 'diff') return <Diff task={task.id} version={[newest?.work, newest?.step]} />;
    return <Transcript key={attempt.id} task={task.id} attempt={attempt.id} running={!attempt.outcome} />;
  }

  return (
    <div className="flex flex-1 flex-col gap-4">
      <Tabs label="Views of the task" tabs={tabs}>
        {attempt && records.length > 1 && OF_ONE_ATTEMPT.includes(tab) && (
          <Select
            aria-label="Attempt"
            className="max-lg:flex-1"
            options={options}
            value={attempt.id}
            onChange={({ target }) => setParam('attempt', target.value)}
          />
        )}
      </Tabs>
      {tab === 'log' ? <Log task={task.id} /> : <Loaded query={attempts}>{ofAttempt}</Loaded>}
    </div>
  );
}
