/** A headed section, or nothing if it has no body. */
export function section(title: string, body: string | undefined): string {
  return body?.trim() ? `## ${title}\n\n${body.trimEnd()}` : '';
}

export function blocks(...parts: readonly (string | undefined | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullet(text: string): string {
  return `- ${text.trim().replace(/\n(?=.)/g, '\n  ')}`;
}

/** Text that cannot end its own fence. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}
