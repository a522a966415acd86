import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { Draft } from '../data/draft.js';
import { Button, IconButton, type Look } from './button.js';
import { Notice } from './notice.js';
import { Races } from './races.js';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. A click outside does not close it, so that typed text is not lost. */
export function Dialog({ title, description, onClose, children }: DialogProps) {
  const popup = useRef<HTMLDivElement>(null);
  return (
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 z-40 bg-black/45" />
        <Base.Popup
          ref={popup}
          initialFocus={() => popup.current?.querySelector<HTMLElement>('textarea, input') ?? true}
          className="fixed inset-x-2 top-3 z-40 mx-auto max-h-[calc(100dvh-1.5rem)] max-w-xl space-y-4 overflow-y-auto rounded-xl border border-edge bg-surface p-4 shadow-2xl outline-none sm:top-[12dvh] sm:max-h-[80dvh] sm:p-5"
        >
          <div className="space-y-1 pr-8">
            <Base.Title className="text-base font-semibold">{title}</Base.Title>
            {description && (
              <Base.Description className="wrap-anywhere text-soft">{description}</Base.Description>
            )}
          </div>
          <Base.Close render={<IconButton icon={X} label="Close" className="absolute top-3 right-3" />} />
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface FormDialogProps<Key extends string> extends DialogProps {
  /** For a form that edits what others can change too. */
  draft?: Draft<Key>;
  submit: string;
  look?: Look;
  /** The request that the form sends. */
  state: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
}

export function FormDialog<Key extends string>({
  submit,
  look = 'primary',
  state,
  draft,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps<Key>) {
  return (
    <Dialog {...dialog}>
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (!state.isPending && !draft?.races.length) onSubmit();
        }}
      >
        {children}
        {draft && <Races draft={draft} />}
        {state.error && !draft?.races.length && <Notice tone="bad">{state.error.message}</Notice>}
        <div className="flex justify-end gap-2">
          <Button look="quiet" onClick={dialog.onClose}>
            Cancel
          </Button>
          <Button type="submit" look={look} busy={state.isPending} disabled={Boolean(draft?.races.length)}>
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
