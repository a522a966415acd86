import { ShieldCheck } from 'lucide-react';
import { useRead } from '../data/calls.js';
import { CopyButton } from '../ui/copy-button.js';
import { Row, Rows, Section } from '../ui/section.js';
import { Empty, Loaded } from '../ui/states.js';
import { Ago } from '../ui/time.js';

export function RefusedHosts() {
  return (
    <Section
      title="Refused hosts"
      hint="What agents tried to reach and could not. Only the operator can allow one, with the command shown."
    >
      <Loaded query={useRead('listRefusedHosts', {}, { refetchInterval: 10_000 })}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={ShieldCheck} title="No host was refused">
              A sandbox reaches only its model and the hosts that the operator allows.
            </Empty>
          ) : (
            <Rows>
              {items.map(({ host, port, reason, remedy, folder, at }) => (
                <Row key={`${host}:${port}`}>
                  <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
                    <p className="font-medium">
                      {host}:{port}
                    </p>
                    <p className="text-muted">
                      {reason} · {folder.split('/').at(-1)} · <Ago time={at} />
                    </p>
                    <p className="font-mono text-xs text-soft">{remedy}</p>
                  </div>
                  <CopyButton text={remedy} label={`Copy the command that allows ${host}`} />
                </Row>
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Section>
  );
}
