import { useRouter } from 'next/navigation';
import { useHotkeys } from 'react-hotkeys-hook';
import { closeDialog, showDialog } from '../ui/dialog-host.js';
import { Dialog } from '../ui/dialog.js';
import { type Place, PLACES, usePlaces } from './places.js';

const SHORTCUTS = [
  ...PLACES.map(({ label, key }) => [`Go to ${label}`, `g ${key}`] as const),
  ['Write a task', 'c'],
  ['Search the roadmap', '/'],
  ['Next task', 'j'],
  ['Previous task', 'k'],
  ['Send the text in a box', 'Ctrl Enter'],
  ['Show this list', '?'],
] as const;

/** A key that works anywhere but in a field, a menu or a dialog. */
export function useShortcut(keys: string, act: () => void) {
  useHotkeys(
    keys,
    (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    },
    {
      useKey: true,
      ignoreModifiers: true,
      ignoreEventWhen: ({ target }) =>
        target instanceof Element && target.closest('[role=dialog], [role=menu]') !== null,
    },
  );
}

export function Shortcuts() {
  useShortcut('?', showShortcuts);
  return usePlaces().map((place) => <GoTo key={place.label} place={place} />);
}

function GoTo({ place }: { place: Place }) {
  const router = useRouter();
  useShortcut(`g>${place.key}`, () => router.push(place.href));
  return null;
}

export function showShortcuts() {
  showDialog(
    <Dialog title="Keyboard shortcuts" onClose={closeDialog}>
      <dl className="divide-y">
        {SHORTCUTS.map(([what, keys]) => (
          <div key={what} className="flex h-9 items-center justify-between">
            <dt className="text-soft">{what}</dt>
            <dd className="flex gap-1">
              {keys.split(' ').map((key) => (
                <kbd
                  key={key}
                  className="min-w-6 rounded border border-edge bg-sunken px-1.5 py-0.5 text-center text-xs"
                >
                  {key}
                </kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>,
  );
}
