import { useState } from 'react';

const kept = new Map<string, string>();

/** Typed text that is still there after a visit to another page, or a new login. */
export function useKeptText(key: string): [string, (text: string) => void] {
  const [text, setText] = useState(kept.get(key) ?? '');
  return [
    text,
    (next) => {
      kept.set(key, next);
      setText(next);
    },
  ];
}
