import type { IncomingMessage } from 'node:http';
import { Inject, type OnModuleDestroy } from '@nestjs/common';
import {
  ConnectedSocket,
  MessageBody,
  type OnGatewayConnection,
  type OnGatewayDisconnect,
  type OnGatewayInit,
  SubscribeMessage,
  WebSocketGateway,
} from '@nestjs/websockets';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import { Refusal } from '@lemming/base/refusal.js';
import { subscriptionSchema, unsubscriptionSchema } from '@lemming/commands/live.js';
import { Gate } from '../auth/gate.js';
import { Identities, type Identity } from '../auth/identities.js';
import { Feeds } from '../feeds/feeds.js';
import { responseTo } from '../http/errors.js';
import { LOG, type Log } from '@lemming/base/log.js';
import { frame, UNREADABLE } from './frames.js';
import { Topics } from './topics.js';
import { Viewer } from './viewer.js';

const KEEPALIVE_MS = 20_000;
/** Keepalives that a viewer may leave unanswered. */
const MOST_MISSED = 3;
const MOST_VIEWERS = 1000;
const SHORTEST_PACE_MS = 40;
/** For all viewers together. A crowd gets fewer and larger frames, and leaves the CPU to the loops. */
const MOST_ROUNDS_A_SECOND = 200;
const CLOSE = { goingAway: 1001, tryLater: 1013, revoked: 4401 };

interface Connection {
  readonly viewer: Viewer;
  readonly identity: Identity;
}

/** The live updates of libs/commands/src/live.ts. `GatedAdapter` has admitted whoever gets here. */
@WebSocketGateway({ path: '/api/live' })
export class LiveGateway implements OnGatewayInit, OnGatewayConnection, OnGatewayDisconnect, OnModuleDestroy {
  readonly connections = new Map<WebSocket, Connection>();
  private readonly closed = new AbortController();

  constructor(
    @Inject(Gate) private readonly gate: Gate,
    @Inject(Identities) private readonly identities: Identities,
    @Inject(Topics) private readonly topics: Topics,
    @Inject(Feeds) private readonly feeds: Feeds,
    @Inject(LOG) private readonly log: Log,
  ) {}

  afterInit(): void {
    const closeRevoked = () => this.connections.forEach((_, socket) => this.closeIfRevoked(socket));
    this.feeds.paths.watch(this.identities.store.file, closeRevoked, this.closed.signal);
  }

  handleConnection(socket: WebSocket, request: IncomingMessage): void {
    if (this.connections.size >= MOST_VIEWERS) return socket.close(CLOSE.tryLater, 'Too many viewers');
    const pace = () => Math.max(SHORTEST_PACE_MS, (this.connections.size * 1000) / MOST_ROUNDS_A_SECOND);
    const viewer = new Viewer(socket, pace, (error) => responseTo(error, this.log).body.error);
    this.connections.set(socket, { viewer, identity: this.gate.callerOf(request) });
    this.keepAlive(socket);
  }

  handleDisconnect(socket: WebSocket): void {
    this.connections.delete(socket);
  }

  onModuleDestroy(): void {
    this.closed.abort();
    for (const socket of this.connections.keys()) socket.close(CLOSE.goingAway, 'The server is stopping');
  }

  @SubscribeMessage('subscribe')
  subscribe(@ConnectedSocket() socket: WebSocket, @MessageBody() data: unknown): void {
    this.handle(socket, subscriptionSchema, data, (viewer, asked) =>
      viewer.subscribe(asked.id, this.topics.of(asked)),
    );
  }

  @SubscribeMessage('unsubscribe')
  unsubscribe(@ConnectedSocket() socket: WebSocket, @MessageBody() data: unknown): void {
    this.handle(socket, unsubscriptionSchema, data, (viewer, { id }) => viewer.unsubscribe(id));
  }

  @SubscribeMessage(UNREADABLE)
  unreadable(@ConnectedSocket() socket: WebSocket): void {
    const shape = 'A frame is JSON: {"event": "subscribe" or "unsubscribe", "data": {…}}.';
    void this.connections.get(socket)?.viewer.refuse(new Refusal('invalid', shape));
  }

  private handle<T>(
    socket: WebSocket,
    schema: z.ZodType<T>,
    data: unknown,
    act: (viewer: Viewer, data: T) => void,
  ): void {
    const viewer = this.connections.get(socket)?.viewer;
    try {
      const parsed = schema.safeParse(data);
      if (!parsed.success) throw new Refusal('invalid', z.prettifyError(parsed.error).replace(/\s+/g, ' '));
      if (viewer) act(viewer, parsed.data);
    } catch (error) {
      void viewer?.refuse(error, unsubscriptionSchema.safeParse(data).data?.id);
    }
  }

  /** The ping finds dead viewers. The frame is for pages, which cannot see pings, and keeps proxies from timing out. */
  private keepAlive(socket: WebSocket): void {
    let missed = 0;
    socket.on('pong', () => (missed = 0));
    const timer = setInterval(() => {
      if (missed++ >= MOST_MISSED) return socket.terminate();
      this.closeIfRevoked(socket);
      socket.ping();
      socket.send(frame({ event: 'keepalive', data: {} }));
    }, KEEPALIVE_MS);
    socket.once('close', () => clearInterval(timer));
  }

  private closeIfRevoked(socket: WebSocket): void {
    const connection = this.connections.get(socket);
    if (!connection || this.holds(connection.identity)) return;
    this.connections.delete(socket);
    socket.close(CLOSE.revoked, 'The token was revoked, or the session ended');
  }

  /** Credentials that cannot be read prove nothing. */
  private holds(identity: Identity): boolean {
    try {
      return this.identities.holds(identity);
    } catch {
      return false;
    }
  }
}
