import { useState } from 'react';
import { Output } from '../ui/ansi.js';
import { Chevron } from '../ui/chevron.js';
import { counted, restOf } from '../ui/format.js';
import { MarkdownLine } from '../ui/markdown.js';

/** Why an attempt ended: one sentence, often followed by a command's output, which is not Markdown. */
export function Reason({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const output = restOf(text);
  return (
    <div className="min-w-0 space-y-1 wrap-anywhere">
      <p>
        <MarkdownLine text={text} />
      </p>
      {output && (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="-ml-0.5 flex h-6 items-center gap-1 text-xs text-muted hover:text-ink"
        >
          <Chevron open={open} />
          {counted(output.split('\n').length, 'more line')}
        </button>
      )}
      {open && <Output text={output} className="rounded-md border bg-sunken p-3" />}
    </div>
  );
}
