import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { type ReactNode, useMemo } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { highlight, languageOf } from './highlight.js';

/** Highlighting blocks the tab, so a larger file is shown without colours. */
const HIGHLIGHTED_CHARACTERS = 150_000;
const LINE_PX = 20;

const showMark = (mark: HTMLElement | null) => mark?.scrollIntoView({ block: 'center' });

/** The whole text is in the page, so the browser's own search finds it. `line` is marked and scrolled to. */
export function Code({ path, text, line }: { path: string; text: string; line: number }) {
  const { code, numbers, count } = useMemo(() => {
    const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
    const plain = lines.join('\n');
    const tree = highlight(plain, text.length > HIGHLIGHTED_CHARACTERS ? 'plain' : languageOf(path));
    return {
      code: toJsxRuntime(tree, { Fragment, jsx, jsxs }) as ReactNode,
      numbers: lines.map((_, index) => index + 1).join('\n'),
      count: lines.length,
    };
  }, [path, text]);
  return (
    <section
      aria-label={`Text of ${path}`}
      tabIndex={0}
      className="flex-1 overflow-auto py-2 -outline-offset-2"
    >
      <div className="relative flex w-max min-w-full text-xs leading-5">
        <pre
          aria-hidden
          className="sticky left-0 min-w-12 bg-surface pr-4 pl-3 text-right text-muted select-none"
        >
          {numbers}
        </pre>
        <pre className="pr-4">{code}</pre>
        {line >= 1 && line <= count && (
          <div
            key={line}
            ref={showMark}
            style={{ top: (Math.floor(line) - 1) * LINE_PX, height: LINE_PX }}
            className="pointer-events-none absolute inset-x-0 border-l-2 border-brand bg-brand/8"
          />
        )}
      </div>
    </section>
  );
}
