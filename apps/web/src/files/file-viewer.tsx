import { Binary, File } from 'lucide-react';
import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { useParam, useScope } from '../address/address.js';
import { useRead } from '../data/calls.js';
import { CopyButton } from '../ui/copy-button.js';
import { formatBytes } from '../ui/format.js';
import { Empty, Loaded } from '../ui/states.js';

const Code = dynamic(async () => (await import('./code.js')).Code, { ssr: false });

/** `before` and `after` go at the two ends of its bar. */
export function FileViewer({ path, before, after }: { path: string; before?: ReactNode; after?: ReactNode }) {
  const query = useRead('getFile', { project: useScope().project, path });
  const line = Number(useParam('line'));
  const file = query.data;
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="flex h-10 shrink-0 items-center gap-1 border-b pr-1 pl-3">
        {before}
        <h2 className="flex-1 truncate font-mono text-xs font-medium">{path}</h2>
        {file && <span className="px-1 text-xs whitespace-nowrap text-muted">{formatBytes(file.size)}</span>}
        {file?.text && !file.cut && <CopyButton text={file.text} label="Copy the text" />}
        {after}
      </div>
      {file?.cut && (
        <p className="border-b bg-warn-fill/10 px-3 py-1.5 text-xs">Only the first megabyte is shown.</p>
      )}
      {file?.text ? (
        <Code path={path} text={file.text} line={line} />
      ) : (
        <div className="px-4">
          <Loaded query={query}>
            {({ binary }) => (
              <Empty
                icon={binary ? Binary : File}
                title={binary ? 'This is a binary file' : 'This file is empty'}
              />
            )}
          </Loaded>
        </div>
      )}
    </div>
  );
}
