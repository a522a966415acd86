import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { addressOf } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { closeDialog } from '../ui/dialog-host.js';
import { FormDialog } from '../ui/dialog.js';
import { Field, Input } from '../ui/field.js';

const repositoryName = (url: string) => /([^/:]+?)(\.git)?\/*$/.exec(url.trim())?.[1] ?? '';

export function NewProject() {
  const router = useRouter();
  const [name, setName] = useState('');
  const [url, setUrl] = useState('');
  const create = useAction('createProject', {
    refreshes: 'listProjects',
    onDone: (project) => {
      closeDialog();
      router.push(addressOf('roadmap', { project: project.name }));
    },
  });
  const clones = url.trim() !== '';
  return (
    <FormDialog
      title="New project"
      description="A project is a folder on the server, with a roadmap of its own."
      submit={clones ? 'Clone' : 'Create'}
      state={create}
      onSubmit={() =>
        create.mutate({ name: name.trim() || repositoryName(url), git_url: clones ? url : undefined })
      }
      onClose={closeDialog}
    >
      <Field label="Name">
        <Input
          required={!clones}
          autoCapitalize="none"
          placeholder={repositoryName(url)}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <Field label="Git URL" hint="Optional. Without one, the project starts as an empty repository.">
        <Input
          inputMode="url"
          autoCapitalize="none"
          placeholder="https://example.com/team/repository.git"
          value={url}
          onChange={(event) => setUrl(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
