import type { RequestHandler, Response } from 'express';
import type { Log } from '@lemming/base/log.js';
import type { Gate } from '../auth/gate.js';
import type { Metrics } from '../metrics/metrics.js';

const named = new WeakMap<Response, string>();

/** Gives the route's pattern, where Express cannot know it. */
export function nameRoute(response: Response, pattern: string): void {
  named.set(response, pattern);
}

/** Logs and measures each request. Headers, queries and bodies may hold secrets, so none is logged. */
export function observe(log: Log, metrics: Metrics, gate: Gate): RequestHandler {
  return (request, response, next) => {
    const started = performance.now();
    const { method, path } = request;
    response.once('finish', () => {
      const ms = performance.now() - started;
      const status = response.statusCode;
      metrics.requests.observe({ method, route: named.get(response) ?? 'other', status }, ms / 1000);
      const level = ['GET', 'HEAD'].includes(method) && status < 400 ? 'debug' : 'info';
      log[level]({ method, path, status, ms: Math.round(ms), caller: gate.nameOf(request) }, 'request');
    });
    next();
  };
}
