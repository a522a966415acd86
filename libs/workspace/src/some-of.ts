const NAMED = 5;

/** The first few of a list, on one line, for a message. */
export function someOf(names: readonly string[]): string {
  const shown = names.slice(0, NAMED).map((name) => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name));
  return shown.join(', ') + (names.length > NAMED ? ` and ${names.length - NAMED} more` : '');
}
