import { type ReactNode, useEffect } from 'react';
import type { Name } from '@lemming/commands/routes.js';
import { type Request, useAction } from '../data/calls.js';
import { Store, useStore } from '../data/store.js';
import { FormDialog } from './dialog.js';

// Dialogs live here rather than under what opened them, which a live update or a scroll can remove.
const open = new Store<{ dialog?: ReactNode }>({});

export const showDialog = (dialog: ReactNode) => open.set({ dialog });
export const closeDialog = () => open.set({ dialog: undefined });

export function DialogHost() {
  useEffect(() => {
    addEventListener('popstate', closeDialog);
    return () => removeEventListener('popstate', closeDialog);
  }, []);
  return useStore(open).dialog;
}

interface ConfirmProps<N extends Name> {
  title: string;
  /** What will be lost. */
  children: ReactNode;
  submit: string;
  action: N;
  input: Request<N>;
  refreshes?: Name;
  onDone?: () => void;
}

export function Confirm<N extends Name>({
  title,
  children,
  submit,
  action,
  input,
  refreshes,
  onDone,
}: ConfirmProps<N>) {
  const request = useAction(action, {
    refreshes,
    onDone: () => {
      closeDialog();
      onDone?.();
    },
  });
  return (
    <FormDialog
      title={title}
      description={children}
      submit={submit}
      look="danger"
      state={request}
      onSubmit={() => request.mutate(input)}
      onClose={closeDialog}
    />
  );
}
