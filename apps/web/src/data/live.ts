import ReconnectingWebSocket from 'partysocket/ws';
import type { ServerFrame, Subscription, ViewerFrame } from '@lemming/commands/live.js';
import { checkSession, queries } from './client.js';
import { Store } from './store.js';

type WithoutId<T> = T extends unknown ? Omit<T, 'id'> : never;
export type Topic = WithoutId<Subscription>;

interface Watcher {
  /** Asked again at each connection, so that it can name its newest cursor. */
  topic: () => Topic;
  receive: (frame: ServerFrame) => void;
}

/** Two of the server's keepalives, and some slack. */
const SILENCE_MS = 45_000;

const watchers = new Map<string, Watcher>();
let socket: ReconnectingWebSocket | undefined;
let lastId = 0;

export const connection = new Store<{ phase: 'connecting' | 'live' | 'lost' }>({ phase: 'connecting' });

function send(frame: ViewerFrame) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
}

/** Lasts over lost connections, until the returned function is called. */
export function watch(topic: Watcher['topic'], receive: Watcher['receive']): () => void {
  const id = String(++lastId);
  watchers.set(id, { topic, receive });
  send({ event: 'subscribe', data: { ...topic(), id } });
  return () => {
    if (watchers.delete(id)) send({ event: 'unsubscribe', data: { id } });
  };
}

export function reconnect() {
  socket?.reconnect();
}

/** Keeps the tab's one socket open, until the returned function is called. */
export function connect(): () => void {
  const own = new ReconnectingWebSocket(`${location.origin.replace(/^http/, 'ws')}/api/live`, [], {
    minReconnectionDelay: 250,
    maxReconnectionDelay: 5000,
    reconnectionDelayGrowFactor: 1.6,
    minUptime: 1000,
    connectionTimeout: 10_000,
  });
  socket = own;
  const ended = new AbortController();
  let silence: ReturnType<typeof setTimeout> | undefined;
  const heard = () => {
    clearTimeout(silence);
    silence = setTimeout(reconnect, SILENCE_MS);
  };

  own.onopen = () => {
    heard();
    if (connection.state.phase === 'lost')
      void queries.invalidateQueries({ predicate: ({ state }) => state.status === 'error' });
    connection.set({ phase: 'live' });
    for (const [id, { topic }] of watchers) send({ event: 'subscribe', data: { ...topic(), id } });
  };
  own.onmessage = ({ data }: MessageEvent<string>) => {
    heard();
    const frame = JSON.parse(data) as ServerFrame;
    if (frame.event !== 'keepalive' && frame.data.id) watchers.get(frame.data.id)?.receive(frame);
  };
  own.onclose = () => {
    clearTimeout(silence);
    connection.set({ phase: 'lost' });
    // A browser is not told why a handshake failed, and a revoked token is one reason.
    checkSession();
  };

  // A phone that wakes up should not sit out the back-off.
  const hurry = () => connection.state.phase === 'lost' && !document.hidden && reconnect();
  addEventListener('online', hurry, ended);
  document.addEventListener('visibilitychange', hurry, ended);

  return () => {
    ended.abort();
    clearTimeout(silence);
    own.onclose = null;
    own.close();
    connection.set({ phase: 'connecting' });
  };
}
