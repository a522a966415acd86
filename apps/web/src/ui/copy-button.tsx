import { Copy } from 'lucide-react';
import { IconButton } from './button.js';
import { Field, Input } from './field.js';
import { toast } from './toasts.js';

async function copy(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    toast('Copied.');
  } catch {
    toast('This browser allows copying only over HTTPS or on localhost. Select the text instead.', 'failed');
  }
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  return <IconButton icon={Copy} label={label} onClick={() => void copy(text)} />;
}

export function CopyField({ text, label }: { text: string; label: string }) {
  return (
    <div className="flex items-end gap-1 *:first:flex-1">
      <Field label={label}>
        <Input readOnly className="font-mono" value={text} onFocus={({ target }) => target.select()} />
      </Field>
      <CopyButton text={text} label={`Copy the ${label.toLowerCase()}`} />
    </div>
  );
}
