/** A message from the server, which puts commands in backticks. The rest is not Markdown: it holds paths and patterns. */
export function Message({ text }: { text: string }) {
  return (
    <span className="markdown-line whitespace-pre-line">
      {text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </span>
  );
}
