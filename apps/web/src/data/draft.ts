import { useState } from 'react';

type Texts<Key extends string> = Record<Key, string>;

export interface Draft<Key extends string> {
  /** A field that was not touched follows the live value. */
  values: Texts<Key>;
  set: (key: Key, value: string) => void;
  /** Touched fields, each with the value that it had when the edit began. */
  changes: { key: Key; value: string; seen: string }[];
  /** Touched fields that someone else has changed since. */
  races: { key: Key; theirs: string }[];
  keepMine: (key: Key) => void;
  discard: (key?: Key) => void;
}

/** A form's edits over values that can change under it. */
export function useDraft<Key extends string>(current: Texts<Key>): Draft<Key> {
  const [edits, setEdits] = useState<Draft<Key>['changes']>([]);
  const changes = edits.filter(({ key, value, seen }) => value !== current[key] && value !== seen);
  const others = (key?: Key) => changes.filter((edit) => edit.key !== key);
  const values = { ...current, ...Object.fromEntries(changes.map(({ key, value }) => [key, value])) };
  return {
    values,
    changes,
    races: changes
      .filter(({ key, seen }) => seen !== current[key])
      .map(({ key }) => ({ key, theirs: current[key] })),
    set(key, value) {
      const seen = changes.find((edit) => edit.key === key)?.seen ?? current[key];
      setEdits([...others(key), { key, value, seen }]);
    },
    keepMine: (key) => setEdits([...others(key), { key, value: values[key], seen: current[key] }]),
    discard: (key) => setEdits(key ? others(key) : []),
  };
}
