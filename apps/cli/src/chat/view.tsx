import { Box, Static, Text } from 'ink';
import type { ReactNode } from 'react';
import { formatSeconds } from '@lemming/base/time.js';
import { harmless } from '../output.js';
import { LINE_BREAK } from './editor.js';
import { renderMarkdown } from './markdown.js';
import type { Stats } from './meter.js';
import type { Entry, Transcript } from './transcript.js';

const MENU_ROWS = 8;
const LIVE_ROWS = 8;

export interface Menu {
  readonly title?: string;
  readonly items: readonly { readonly label: string; readonly detail?: string }[];
  readonly selected: number;
}

export interface Frame {
  readonly transcript: Transcript;
  /** How long the current line has been running. Absent when idle. */
  readonly busySeconds?: number;
  readonly input: { readonly text: string; readonly cursor: number };
  readonly menu?: Menu;
  readonly labels: readonly string[];
  readonly stats: Stats;
  readonly columns: number;
}

export function View({ transcript, busySeconds, input, menu, labels, stats, columns }: Frame): ReactNode {
  // Ink redraws all that is not static, and can do so only while it fits the screen.
  const live = harmless(transcript.streaming.slice(-LIVE_ROWS * columns))
    .trim()
    .split('\n')
    .slice(-LIVE_ROWS)
    .join('\n');
  return (
    <>
      <Static items={transcript.entries}>{(entry, index) => <Shown key={index} entry={entry} />}</Static>
      <Box flexDirection="column" marginTop={1}>
        {live !== '' && <Text>{live}</Text>}
        {busySeconds !== undefined && (
          <Text color="yellow" wrap="truncate-middle">
            {transcript.activity} ({formatSeconds(busySeconds)}, Esc cancels)
          </Text>
        )}
        <Input {...input} room={columns * 3} />
        {menu && <Choices {...menu} />}
        <Text dimColor wrap="truncate-start">
          {harmless([...labels, ...figures(stats)].join(' · '))}
        </Text>
      </Box>
    </>
  );
}

function Shown({ entry: { kind, text, preview = [], failed } }: { entry: Entry }): ReactNode {
  const plain = harmless(text);
  const looks = {
    input: () => <Text bold>› {plain}</Text>,
    answer: () => <Text>{renderMarkdown(text)}</Text>,
    tool: () => <Text color={failed ? 'red' : 'green'}>{`${failed ? '✗' : '●'} ${plain}`}</Text>,
    result: () => <Text>{plain}</Text>,
    note: () => <Text dimColor>{plain}</Text>,
    problem: () => <Text color="red">{plain}</Text>,
  };
  return (
    <Box flexDirection="column" marginTop={kind === 'input' || kind === 'answer' ? 1 : 0}>
      {looks[kind]()}
      {preview.map((line, index) => (
        <Text key={index} dimColor wrap="truncate">
          {`  │ ${harmless(line.slice(0, 400)).replaceAll('\t', '  ')}`}
        </Text>
      ))}
    </Box>
  );
}

function Input({ text, cursor, room }: Frame['input'] & { room: number }): ReactNode {
  const show = (part: string): string => harmless(part).replaceAll(LINE_BREAK, '↵').replaceAll('\t', ' ');
  const [under = ' ', ...after] = text.slice(cursor, cursor + room);
  return (
    <Text>
      <Text color="cyan">› </Text>
      {cursor > room && '…'}
      {show(text.slice(Math.max(0, cursor - room), cursor))}
      <Text inverse>{show(under)}</Text>
      {show(after.join(''))}
    </Text>
  );
}

function Choices({ title, items, selected }: Menu): ReactNode {
  const first = Math.max(0, selected - MENU_ROWS + 1);
  const width = Math.max(...items.map(({ label }) => label.length));
  return (
    <Box flexDirection="column">
      {title && <Text bold>{title} (Enter picks, Esc leaves it)</Text>}
      {items.slice(first, first + MENU_ROWS).map(({ label, detail = '' }, index) => (
        <Text key={label} color={first + index === selected ? 'cyan' : undefined} wrap="truncate">
          {harmless(`${first + index === selected ? '▸' : ' '} ${label.padEnd(width)}  ${detail}`)}
        </Text>
      ))}
    </Box>
  );
}

function figures({ tokens_in, tokens_out, tokens_per_second, context }: Stats): string[] {
  const short = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
  return [
    `${short.format(tokens_in)} in, ${short.format(tokens_out)} out`,
    `${tokens_per_second} tok/s`,
    ...(context
      ? [`context ${Math.round((context.used / context.window) * 100)}% of ${context.window}`]
      : []),
  ];
}
