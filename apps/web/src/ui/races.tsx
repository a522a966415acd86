import { GitCompareArrows } from 'lucide-react';
import type { Draft } from '../data/draft.js';
import { Button } from './button.js';
import { Notice } from './notice.js';

/** Shows what someone else wrote over a field that is being edited. The server refuses the edit until one is chosen. */
export function Races<Key extends string>({ draft }: { draft: Draft<Key> }) {
  return draft.races.map(({ key, theirs }) => (
    <div key={key} role="alert">
      <Notice
        tone="warn"
        icon={GitCompareArrows}
        title={`The ${key.replaceAll('_', ' ')} changed while you were editing`}
      >
        <p className="my-2 border-l-2 border-edge pl-2.5 whitespace-pre-wrap">{theirs || '(empty)'}</p>
        <div className="flex gap-2">
          <Button onClick={() => draft.keepMine(key)}>Keep mine</Button>
          <Button onClick={() => draft.discard(key)}>Take theirs</Button>
        </div>
      </Notice>
    </div>
  ));
}
