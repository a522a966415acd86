'use client';
import { useParam } from '../address/address.js';
import { InProject } from '../shell/page.js';
import { FileViewer } from './file-viewer.js';

/** The viewer alone, for a window of its own. */
export function FileWindow() {
  const path = useParam('path') ?? '';
  return (
    <main className="flex h-dvh bg-surface">
      <InProject>
        <title>{`${path} · Lemming`}</title>
        <FileViewer path={path} />
      </InProject>
    </main>
  );
}
