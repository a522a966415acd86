import Anser from 'anser';
import { clsx } from 'clsx';
import { memo } from 'react';
import stripAnsi from 'strip-ansi';

/** Terminal output in the theme's colours. Escape codes other than colour and weight are dropped. */
export const Ansi = memo(function Ansi({ text }: { text: string }) {
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map((piece, index) => (
    <span
      key={index}
      className={
        clsx(
          piece.fg,
          piece.decorations.map((name) => `ansi-${name}`),
        ) || undefined
      }
    >
      {stripAnsi(piece.content)}
    </span>
  ));
});

export function Output({ text, className }: { text: string; className?: string }) {
  return (
    <pre className={clsx('text-xs leading-5 wrap-anywhere whitespace-pre-wrap', className)}>
      <Ansi text={text} />
    </pre>
  );
}
