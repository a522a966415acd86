import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { ErrorBody } from '@lemming/commands/errors.js';
import { SESSION, unreachable } from '../data/client.js';

interface Session {
  caller?: { name: string; access: 'full' | 'read' };
  /** Why the login link did not work. */
  refusal?: string;
}

async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(unreachable);
  if (response.ok) return response;
  const body = (await response.json().catch(() => ({}))) as Partial<ErrorBody>;
  throw new Error(body.error?.message ?? `The server answered with HTTP ${response.status}.`);
}

/** Takes a token, or a whole login link. The server answers with a cookie that scripts cannot read. */
export async function signIn(pasted: string) {
  const token = pasted.trim().split('#token=').at(-1) ?? '';
  if (!/^[!-~]+$/.test(token))
    throw new Error('That is not a token. Paste the token or the whole login link.');
  await request('/api/session', { method: 'POST', headers: { authorization: `Bearer ${token}` } });
}

export async function signOut() {
  await request('/api/session', { method: 'DELETE' });
  // A new page holds none of what this login could read.
  sessionStorage.clear();
  location.assign('/');
}

async function readSession(): Promise<Session> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  let refusal: string | undefined;
  if (token) {
    history.replaceState(null, '', location.pathname + location.search);
    await signIn(token).catch((error: Error) => (refusal = error.message));
  }
  const { caller } = (await (await request('/api/health')).json()) as Session;
  return { caller, refusal };
}

const sessionQuery = { queryKey: SESSION, queryFn: readSession, staleTime: Infinity };

/** Also follows a login link that is pasted into an open tab, and waits for a server that is down. */
export function useSessionQuery() {
  const session = useQuery({ ...sessionQuery, refetchInterval: ({ state }) => !state.data && 3000 });
  const { refetch } = session;
  useEffect(() => {
    const read = () => void refetch();
    addEventListener('hashchange', read);
    return () => removeEventListener('hashchange', read);
  }, [refetch]);
  return session;
}

/** A read-only token is shown no control that it could not use. */
export function useCanEdit(): boolean {
  return useQuery(sessionQuery).data?.caller?.access === 'full';
}
