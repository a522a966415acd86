import { Injectable } from '@nestjs/common';
import { Counter, Histogram, Registry } from 'prom-client';
import type { AttemptRecord } from '@lemming/engine/state/attempt-record.js';

/** What is counted as it happens. What can be read off at any time is left to `MetricsController`. */
@Injectable()
export class Metrics {
  readonly registry = new Registry();

  readonly requests = new Histogram({
    name: 'lemming_http_request_seconds',
    help: 'Time to answer a request.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.02, 0.1, 0.5, 2.5, 30],
    registers: [this.registry],
  });

  private readonly attempts = new Histogram({
    name: 'lemming_attempt_seconds',
    help: "Time that the attempts of this server's loops took.",
    labelNames: ['outcome'],
    buckets: [1, 10, 60, 300, 900, 3600],
    registers: [this.registry],
  });

  private readonly tokens = new Counter({
    name: 'lemming_model_tokens_total',
    help: 'Model tokens that those attempts reported.',
    labelNames: ['kind'],
    registers: [this.registry],
  });

  private readonly cost = new Counter({
    name: 'lemming_cost_dollars_total',
    help: 'What those attempts cost, where that is known.',
    registers: [this.registry],
  });

  countAttempt({ outcome = 'interrupted', started_at, ended_at = started_at, usage }: AttemptRecord): void {
    this.attempts.observe({ outcome }, ended_at - started_at);
    // The figures come from an agent's output, and a counter throws on one that is negative.
    this.tokens.inc({ kind: 'input' }, Math.max(0, usage?.input ?? 0));
    this.tokens.inc({ kind: 'output' }, Math.max(0, usage?.output ?? 0));
    this.cost.inc(Math.max(0, usage?.cost ?? 0));
  }
}
