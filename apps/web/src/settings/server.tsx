import { ServerOff } from 'lucide-react';
import { useScope } from '../address/address.js';
import { useRead } from '../data/calls.js';
import { useCanEdit } from '../session/session.js';
import { Badge } from '../ui/badge.js';
import { Facts, Row, Rows, Section } from '../ui/section.js';
import { Empty, Loaded } from '../ui/states.js';
import { Ago } from '../ui/time.js';
import { Doctor } from './doctor.js';

const WORKER_STATES = {
  ready: ['Ready', 'good'],
  draining: ['Draining', 'warn'],
  unhealthy: ['Unhealthy', 'bad'],
} as const;

export function Server() {
  const { project } = useScope();
  const canEdit = useCanEdit();
  const server = useRead('getServer', {});
  return (
    <>
      <Section
        title="Server"
        hint="Whatever grants power is set by the operator, in flags, the environment or config.yml."
      >
        <Loaded query={server}>
          {({ version, sandbox, delivery }) => (
            <div className="rounded-lg border p-3">
              <Facts
                facts={{
                  Version: version,
                  Sandbox: sandbox === 'docker' ? 'Docker' : 'None: agents run as the server’s user',
                  Workers:
                    delivery === 'bullmq'
                      ? 'They take jobs from BullMQ on Redis'
                      : 'None: the server runs its jobs itself. Set REDIS_URL to hand them to workers.',
                }}
              />
            </div>
          )}
        </Loaded>
      </Section>
      {server.data?.delivery === 'bullmq' && <Workers />}
      {canEdit && (
        <Section
          title="Doctor"
          hint="Tries git, the engine, the image, the runner and its credentials in a real sandbox."
        >
          <Doctor project={project} />
        </Section>
      )}
    </>
  );
}

function Workers() {
  return (
    <Section title="Workers">
      <Loaded query={useRead('listWorkers', {}, { refetchInterval: 5000 })}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={ServerOff} title="No worker is connected">
              Attempts wait in the queue until one is.
            </Empty>
          ) : (
            <Rows>
              {items.map(({ name, state, capacity, busy, seen_at, problem }) => (
                <Row key={name}>
                  <div className="min-w-0 flex-1 wrap-anywhere">
                    <p className="font-medium">{name}</p>
                    <p className="text-xs text-muted">
                      {busy} of {capacity} slots busy · seen <Ago time={seen_at} />
                    </p>
                    {problem && <p className="text-bad">{problem}</p>}
                  </div>
                  <Badge tone={WORKER_STATES[state][1]}>{WORKER_STATES[state][0]}</Badge>
                </Row>
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Section>
  );
}
