import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import type { Scope } from '@lemming/commands/routes.js';

/** A static export has no dynamic paths, so all that selects a view is in the query. */
type Page = 'roadmap' | 'task' | 'report' | 'files' | 'file' | 'settings';
type Query = Record<string, string | undefined>;

export function addressOf(page: Page, query: Query | Scope = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return [`/${page}/`, new URLSearchParams(given).toString()].filter(Boolean).join('?');
}

export const taskAddress = (scope: Scope, id: string, view: Query = {}) =>
  addressOf('task', { ...scope, id, ...view });

export function useParam(name: string): string | undefined {
  return useSearchParams().get(name) || undefined;
}

/** The parameter if it is one of `choices`. */
export function useChoice<Choice extends string>(
  name: string,
  choices: Record<Choice, unknown>,
): Choice | undefined {
  const value = useParam(name);
  return value && Object.hasOwn(choices, value) ? (value as Choice) : undefined;
}

/** Changes the address without a new history entry, for filters. */
export function setParam(name: string, value: string) {
  const url = new URL(location.href);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  history.replaceState(null, '', url);
}

export function useScope(): Scope {
  const project = useParam('project') ?? '';
  const run = useParam('run');
  return useMemo(() => ({ project, run }), [project, run]);
}
