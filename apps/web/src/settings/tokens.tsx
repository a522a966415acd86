import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { renderSVG } from 'uqr';
import { useAction, useRead } from '../data/calls.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { CopyField } from '../ui/copy-button.js';
import { closeDialog, Confirm, showDialog } from '../ui/dialog-host.js';
import { Dialog, FormDialog } from '../ui/dialog.js';
import { Field, Input, Select } from '../ui/field.js';
import { Row, Rows, Section } from '../ui/section.js';
import { Empty, Loaded } from '../ui/states.js';
import { Ago } from '../ui/time.js';

const ACCESS = { full: 'Full access', read: 'Read-only' };
/** A link to one of these is of no use on another device. */
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

function revoke(name: string) {
  showDialog(
    <Confirm
      title={`Revoke ${name}?`}
      submit="Revoke"
      action="revokeToken"
      input={{ name }}
      refreshes="listTokens"
    >
      Whatever uses this token is signed out at once.
    </Confirm>,
  );
}

export function Tokens() {
  return (
    <Section
      title="Tokens"
      hint="For scripts and other devices."
      action={
        <Button icon={Plus} onClick={() => showDialog(<NewToken />)}>
          New token
        </Button>
      }
    >
      <Loaded query={useRead('listTokens', {})}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={KeyRound} title="No named tokens">
              Give each script or device its own, and you can revoke one without the others.
            </Empty>
          ) : (
            <Rows>
              {items.map(({ name, access, created_at }) => (
                <Row key={name}>
                  <div className="min-w-0 flex-1">
                    <p className="truncate font-medium">{name}</p>
                    <p className="text-xs text-muted">
                      Made <Ago time={created_at} />
                    </p>
                  </div>
                  <Badge>{ACCESS[access]}</Badge>
                  <Button aria-label={`Revoke ${name}`} onClick={() => revoke(name)}>
                    Revoke
                  </Button>
                </Row>
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Section>
  );
}

function NewToken() {
  const [name, setName] = useState('');
  const [access, setAccess] = useState<keyof typeof ACCESS>('read');
  const create = useAction('createToken', {
    refreshes: 'listTokens',
    onDone: ({ token }) => showDialog(<Secret token={token} />),
  });
  return (
    <FormDialog
      title="New token"
      submit="Create"
      state={create}
      onSubmit={() => create.mutate({ name: name.trim(), access })}
      onClose={closeDialog}
    >
      <Field label="Name">
        <Input
          required
          autoCapitalize="none"
          placeholder="phone"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <Field label="Access" hint="Full access can run any command that a task can.">
        <Select
          options={ACCESS}
          value={access}
          onChange={(event) => setAccess(event.target.value as typeof access)}
        />
      </Field>
    </FormDialog>
  );
}

function Secret({ token }: { token: string }) {
  const link = `${location.origin}/#token=${token}`;
  return (
    <Dialog
      title="Copy the token now"
      description="The server keeps only its hash, so it cannot be shown again."
      onClose={closeDialog}
    >
      <CopyField label="Token" text={token} />
      <CopyField label="Login link" text={link} />
      {!LOOPBACK.includes(location.hostname) && (
        <img
          src={`data:image/svg+xml,${encodeURIComponent(renderSVG(link, { border: 3 }))}`}
          alt="The login link as a QR code, for a phone"
          className="mx-auto size-44 rounded-lg"
        />
      )}
    </Dialog>
  );
}
