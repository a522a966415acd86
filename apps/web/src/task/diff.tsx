import 'react-diff-view/style/index.css';
import './diff.css';
import { clsx } from 'clsx';
import { FileDiff } from 'lucide-react';
import { useMemo, useState } from 'react';
import {
  Decoration,
  Diff as DiffTable,
  type FileData,
  Hunk,
  markEdits,
  parseDiff,
  tokenize,
} from 'react-diff-view';
import { useScope } from '../address/address.js';
import { useRead } from '../data/calls.js';
import { highlight, languageOf } from '../files/highlight.js';
import { Badge } from '../ui/badge.js';
import { Chevron } from '../ui/chevron.js';
import { counted } from '../ui/format.js';
import { Notice } from '../ui/notice.js';
import { Empty, Loaded } from '../ui/states.js';

/** Files open by themselves until so many lines are on the page. */
const OPEN_LINES = 1500;
/** A larger file's changes are shown without colours. */
const HIGHLIGHTED_CHARACTERS = 100_000;

const changesOf = ({ hunks }: FileData) => hunks.flatMap(({ changes }) => changes);

export function Diff({ task, version }: { task: string; version: unknown }) {
  return (
    <Loaded query={useRead('getDiff', { ...useScope(), id: task }, { version })}>
      {(diff) => <Patch {...diff} />}
    </Loaded>
  );
}

function filesOf(patch: string): { file: FileData; startsOpen: boolean }[] {
  let room = OPEN_LINES;
  return (patch.trim() ? parseDiff(patch) : []).map((file) => {
    const lines = changesOf(file).length;
    const startsOpen = lines <= room;
    if (startsOpen) room -= lines;
    return { file, startsOpen };
  });
}

function Patch({ patch, cut }: { patch: string; cut: boolean }) {
  const files = useMemo(() => filesOf(patch), [patch]);
  if (files.length === 0) return <Empty icon={FileDiff} title="No file changed" />;
  return (
    <div className="space-y-3">
      <p className="flex gap-3 text-muted">
        {counted(files.length, 'file')} changed <Stat files={files.map(({ file }) => file)} />
      </p>
      {files.map((entry) => (
        <FileChange key={`${entry.file.oldPath} ${entry.file.newPath}`} {...entry} />
      ))}
      {cut && <Notice tone="warn">The change is too large to show whole. The rest is left out.</Notice>}
    </div>
  );
}

function Stat({ files }: { files: FileData[] }) {
  const changes = files.flatMap(changesOf);
  const count = (wanted: string) => changes.filter(({ type }) => type === wanted).length;
  return (
    <span className="flex shrink-0 items-center gap-1.5 font-mono text-xs">
      <span className="text-good">+{count('insert')}</span>
      <span className="text-bad">−{count('delete')}</span>
    </span>
  );
}

function FileChange({ file, startsOpen }: { file: FileData; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  const { type, oldPath, newPath } = file;
  const path = type === 'delete' ? oldPath : newPath;
  return (
    <div className="overflow-clip rounded-lg border">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={clsx(
          'sticky top-0 z-10 flex min-h-10 w-full items-center gap-2 bg-sunken px-3 py-1 text-left -outline-offset-2',
          open && 'border-b',
        )}
      >
        <Chevron open={open} />
        <span className="flex-1 font-mono text-xs font-medium wrap-anywhere">
          {type === 'rename' ? `${oldPath} → ${newPath}` : path}
        </span>
        {type === 'add' && <Badge tone="good">Added</Badge>}
        {type === 'delete' && <Badge tone="bad">Deleted</Badge>}
        <Stat files={[file]} />
      </button>
      {open && <Lines file={file} path={path} />}
    </div>
  );
}

function Lines({ file, path }: { file: FileData; path: string }) {
  const { hunks, type } = file;
  const tokens = useMemo(() => {
    if (changesOf(file).reduce((sum, { content }) => sum + content.length, 0) > HIGHLIGHTED_CHARACTERS)
      return undefined;
    const refractor = { highlight: (text: string, language: string) => highlight(text, language).children };
    return tokenize(file.hunks, {
      highlight: true,
      refractor,
      language: languageOf(path),
      enhancers: [markEdits(file.hunks)],
    });
  }, [file, path]);
  if (hunks.length === 0)
    return (
      <p className="p-3 text-muted">
        No lines to show: the file is binary or empty, or only its name or mode changed.
      </p>
    );
  return (
    <DiffTable viewType="unified" diffType={type} hunks={hunks} tokens={tokens}>
      {() =>
        hunks.flatMap((hunk) => [
          <Decoration key={`head ${hunk.content}`}>{hunk.content}</Decoration>,
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </DiffTable>
  );
}
