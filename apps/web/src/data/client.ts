import { QueryClient } from '@tanstack/react-query';
import { createClient, fetchTransport, type Transport } from '@lemming/commands/client.js';

// Whether the browser thinks itself online says nothing of a server on loopback.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', gcTime: 60_000 },
    mutations: { networkMode: 'always' },
  },
});

export const SESSION = ['session'];

/** Asks the server again who we are, which brings up the login form if the answer is nobody. */
export function checkSession() {
  void queries.invalidateQueries({ queryKey: SESSION }, { cancelRefetch: false });
}

/** Whether the last such question went unanswered. */
export const isServerAway = () => queries.getQueryState(SESSION)?.status === 'error';

export function unreachable(cause: unknown): never {
  throw new Error('The server cannot be reached. Check the connection, then try again.', { cause });
}

const transport: Transport = async (request, options) => {
  const response = await fetchTransport(request, options).catch(unreachable);
  if (response.status === 401) checkSession();
  return response;
};

export const call = createClient(transport);
