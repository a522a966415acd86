import { useState } from 'react';

/** Typed text that outlasts a visit to another page, a new login, and a phone that reloads its tab. */
export function useKeptText(place: readonly unknown[]): [string, (text: string) => void] {
  const key = JSON.stringify(place);
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? '');
  return [
    text,
    (next) => {
      setText(next);
      if (next) sessionStorage.setItem(key, next);
      else sessionStorage.removeItem(key);
    },
  ];
}
