import { CircleAlert, CircleCheck, CircleDashed, CircleX, Stethoscope } from 'lucide-react';
import { useAction, useRead } from '../data/calls.js';
import { Button } from '../ui/button.js';
import { Message } from '../ui/message.js';
import { Notice } from '../ui/notice.js';
import { Rows } from '../ui/section.js';

const RESULTS = {
  ok: [CircleCheck, 'text-good'],
  warning: [CircleAlert, 'text-warn'],
  failed: [CircleX, 'text-bad'],
  skipped: [CircleDashed, 'text-muted'],
} as const;

/** Why no task could run now, if there is such a reason. */
export function ServerProblem() {
  // A worker that connects or an engine that starts is no event, so a problem is asked about until it is over.
  const problem = useRead(
    'getServer',
    {},
    { refetchInterval: ({ state }) => Boolean(state.data?.problem) && 3000 },
  ).data?.problem;
  return (
    problem && (
      <Notice tone="warn" title="No task can run yet">
        {problem}
      </Notice>
    )
  );
}

/** It waits to be asked, because it can build an image and call a model. */
export function Doctor({ project }: { project?: string }) {
  const doctor = useAction('runDoctor', { refreshes: 'getServer' });
  return (
    <div className="space-y-3">
      {!doctor.data && <ServerProblem />}
      {doctor.error && <Notice tone="bad">{doctor.error.message}</Notice>}
      {doctor.data && (
        <Rows>
          {doctor.data.findings.map(({ name, result, message }) => {
            const [Icon, colour] = RESULTS[result];
            return (
              <li key={name} className="flex gap-2.5 px-3 py-2">
                <Icon size={16} role="img" aria-label={result} className={`mt-0.5 shrink-0 ${colour}`} />
                <div className="min-w-0 gap-3 sm:flex">
                  <p className="shrink-0 font-medium first-letter:uppercase sm:w-24">{name}</p>
                  <p className="min-w-0 wrap-anywhere text-soft">
                    <Message text={message} />
                  </p>
                </div>
              </li>
            );
          })}
        </Rows>
      )}
      <Button
        icon={Stethoscope}
        busy={doctor.isPending}
        onClick={() => doctor.mutate({ project: project || undefined })}
      >
        {doctor.data ? 'Check again' : 'Run the doctor'}
      </Button>
    </div>
  );
}
