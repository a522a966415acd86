import { clsx } from 'clsx';
import { memo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { firstLine } from './format.js';

/** Markdown parsers are slow on some long inputs, so beyond this many characters text is shown as it is. */
const LONGEST = 20_000;

// An agent chose this text, so nothing in it can be clicked or loaded. An address is shown in full, to be copied.
const INERT: Components = {
  a: ({ href, children }) => (
    <>
      {children}
      {href && href !== children && <span className="text-muted"> ({href})</span>}
    </>
  ),
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  h1: 'h3',
  h2: 'h3',
  h4: 'h3',
  h5: 'h3',
  h6: 'h3',
};

export const Markdown = memo(function Markdown({ text, className }: { text: string; className?: string }) {
  return (
    <div className={clsx('markdown', className)}>
      {text.length > LONGEST ? (
        <p>{text}</p>
      ) : (
        <ReactMarkdown remarkPlugins={[remarkGfm]} components={INERT}>
          {text}
        </ReactMarkdown>
      )}
    </div>
  );
});

const INLINE = ['strong', 'em', 'code', 'a', 'img'];

/** The first line of a text, with its emphasis and code, for a row or a summary. */
export const MarkdownLine = memo(function MarkdownLine({ text }: { text: string }) {
  return (
    <span className="markdown-line">
      <ReactMarkdown allowedElements={INLINE} unwrapDisallowed components={INERT}>
        {firstLine(text)}
      </ReactMarkdown>
    </span>
  );
});
