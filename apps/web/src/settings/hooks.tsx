import { useScope } from '../address/address.js';
import { useAction, useRead } from '../data/calls.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { useCanEdit } from '../session/session.js';
import { Badge } from '../ui/badge.js';
import { Switch } from '../ui/field.js';
import { Row, Rows, Section } from '../ui/section.js';
import { Loaded } from '../ui/states.js';

const STAGES = { review: 'Reviews a change before it lands', roadmap: 'Revises the roadmap after a task' };

export function Hooks() {
  const scope = useScope();
  const canEdit = useCanEdit();
  const hooks = useRead('listHooks', scope, { version: useRoadmap().roadmap?.config.hooks });
  const change = useAction('switchHooks', { toasts: true, refreshes: 'listHooks' });
  return (
    <Section
      title="Hooks"
      hint="They run in this order after each task. A change applies from the next task."
    >
      <Loaded query={hooks}>
        {({ items }) => (
          <Rows>
            {items.map(({ name, stage, kind, source, path, enabled }) => (
              <Row key={name} className="justify-between">
                <Switch
                  checked={enabled}
                  disabled={!canEdit}
                  onChange={(on) => change.mutate({ ...scope, [on ? 'enable' : 'disable']: [name] })}
                >
                  <span className="min-w-0 pl-1">
                    <span className="block truncate font-medium">{name}</span>
                    <span className="block text-xs text-muted">{STAGES[stage]}</span>
                  </span>
                </Switch>
                <Badge title={path}>
                  {source} {kind}
                </Badge>
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
