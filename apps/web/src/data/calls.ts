import { useMutation, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import { useRef } from 'react';
import { isRefusal, messageOf } from '@lemming/base/refusal.js';
import type { Input, Output } from '@lemming/commands/catalog.js';
import { type Name, routes, type ScopeOf } from '@lemming/commands/routes.js';
import { toast } from '../ui/toasts.js';
import { call, queries } from './client.js';

export type Request<N extends Name> = Input<N> & ScopeOf<N>;

interface ReadOptions<Data> extends Pick<UseQueryOptions<Data>, 'refetchInterval'> {
  /** The answer is read again when this changes, and the old one stays up meanwhile. */
  version?: unknown;
}

export function useRead<N extends Name>(
  name: N,
  input: Request<N>,
  { version, ...options }: ReadOptions<Output<N>> = {},
) {
  const key = JSON.stringify(input);
  return useQuery<Output<N>>({
    queryKey: [name, key, version],
    queryFn: () => call(name, input),
    placeholderData: (data, query) => (query?.queryKey[1] === key ? data : undefined) as never,
    ...options,
  });
}

export async function refresh(name: Name) {
  await queries.invalidateQueries({ queryKey: [name] });
}

interface ActionOptions<N extends Name> {
  /** A list that the action changes and no live topic covers. */
  refreshes?: Name;
  onDone?: (output: Output<N>) => void;
  /** Report a failure as a toast, for a control with no room beside it. */
  toasts?: boolean;
}

/** A creation whose answer was lost is sent again under the same key, so it never happens twice. */
export function useAction<N extends Name>(name: N, { refreshes, onDone, toasts }: ActionOptions<N> = {}) {
  const unanswered = useRef<{ input: string; key: string }>(undefined);
  return useMutation<Output<N>, Error, Request<N>>({
    mutationFn: (request) => {
      const input = JSON.stringify(request);
      if (unanswered.current?.input !== input) {
        unanswered.current = { input, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
      }
      return call(name, request, {
        idempotencyKey: routes[name].status === 201 ? unanswered.current.key : undefined,
      });
    },
    onSuccess: async (output) => {
      unanswered.current = undefined;
      if (refreshes) await refresh(refreshes);
      onDone?.(output);
    },
    onError: (error) => {
      if (isRefusal(error) && error.code !== 'unavailable') unanswered.current = undefined;
      if (toasts) toast(error.message, 'failed');
    },
  });
}

/** For a menu item, which is gone by the time that the answer comes. */
export function send<N extends Name>(name: N, input: Request<N>) {
  call(name, input).catch((error: unknown) => toast(messageOf(error), 'failed'));
}
