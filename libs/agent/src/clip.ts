/** Cuts the middle out of a long text. The tail gets the larger share, since that is where errors are. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const mark = (count: number): string => `\n[… ${count} characters left out …]\n`;
  const room = Math.max(0, limit - mark(text.length).length);
  const head = text.slice(0, Math.floor(room * 0.4)).replace(/[\uD800-\uDBFF]$/, '');
  const tail = text.slice(text.length - Math.ceil(room * 0.6)).replace(/^[\uDC00-\uDFFF]/, '');
  return head + mark(text.length - head.length - tail.length) + tail;
}

/** The start of a text, on one line. */
export function oneLine(text: string, limit: number): string {
  const line = text.trim().replaceAll(/\s+/g, ' ');
  return line.length <= limit ? line : `${line.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
