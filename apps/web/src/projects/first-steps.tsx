import { Play, Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { addressOf } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { useAction } from '../data/calls.js';
import { Doctor } from '../settings/doctor.js';
import { Page } from '../shell/page.js';
import { Button, buttonClass } from '../ui/button.js';
import { showDialog } from '../ui/dialog-host.js';
import { toast } from '../ui/toasts.js';
import { NewProject } from './new-project.js';

/** What an install with no tasks shows. `project` is its one project, if it has one. */
export function FirstSteps({ project }: { project?: string }) {
  const router = useRouter();
  const demo = useAction('startDemo', {
    toasts: true,
    refreshes: 'listProjects',
    onDone: ({ name, sandbox }) => {
      toast(
        sandbox === 'docker' ? 'The demo runs in Docker.' : 'The demo runs its own script, with no sandbox.',
      );
      router.push(addressOf('roadmap', { project: name }));
    },
  });
  return (
    <Page
      title="Welcome to Lemming"
      summary="Agents do the work in a sandbox. Nothing counts as done until it has passed your checks."
      className="max-w-3xl! md:pt-16"
    >
      <ol className="divide-y rounded-xl border">
        <Step
          number={1}
          title="Check the set-up"
          text="The doctor tries git, the engine, the image, the runner and its credentials. It builds the runner image if that is missing."
        >
          <Doctor project={project} />
        </Step>
        <Step
          number={2}
          title="Give it a first task"
          text={
            project
              ? `The roadmap of ${project} is empty. Write down what you want done, then start the run.`
              : 'Start from an empty folder or clone a repository, then write down what you want done.'
          }
        >
          <div className="flex flex-wrap gap-2">
            {project && (
              <ViewLink href={addressOf('roadmap', { project })} className={buttonClass('primary')}>
                Open the roadmap
              </ViewLink>
            )}
            <Button
              look={project ? 'plain' : 'primary'}
              icon={Plus}
              onClick={() => showDialog(<NewProject />)}
            >
              New project
            </Button>
          </div>
        </Step>
        <Step
          number={3}
          title="Or watch it work first"
          text="A scripted runner takes a small example project through several tasks. It needs no key and no Docker."
        >
          <Button icon={Play} busy={demo.isPending} onClick={() => demo.mutate({})}>
            Run the demo
          </Button>
        </Step>
      </ol>
    </Page>
  );
}

function Step({
  number,
  title,
  text,
  children,
}: {
  number: number;
  title: string;
  text: string;
  children: ReactNode;
}) {
  return (
    <li className="flex gap-3 p-4 md:gap-4 md:p-5">
      <span className="grid size-6 shrink-0 place-items-center rounded-full bg-brand/8 text-xs font-semibold text-brand">
        {number}
      </span>
      <div className="min-w-0 flex-1">
        <h2 className="text-base font-semibold">{title}</h2>
        <p className="mt-0.5 mb-3 text-muted">{text}</p>
        {children}
      </div>
    </li>
  );
}
