/** Cuts the middle out of a long text. The tail gets the larger share, since that is where errors are. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const room = Math.max(0, limit - joinCut('', text.length, '').length);
  const head = Math.floor(room * 0.4);
  return joinCut(text.slice(0, head), text.length - room, text.slice(text.length - (room - head)));
}

/** Marks a cut. Half of a surrogate pair goes too, since some servers refuse JSON that holds one. */
export function joinCut(head: string, leftOut: number, tail: string): string {
  return `${wholeEnd(head)}\n[… ${leftOut} characters left out …]\n${tail.replace(/^[\uDC00-\uDFFF]/, '')}`;
}

/** The start of a text, on one line. */
export function oneLine(text: string, limit: number): string {
  const line = text.trim().replaceAll(/\s+/g, ' ');
  return line.length <= limit ? line : `${wholeEnd(line.slice(0, limit - 1))}…`;
}

function wholeEnd(text: string): string {
  return text.replace(/[\uD800-\uDBFF]$/, '');
}
