import { isUtf8 } from 'node:buffer';
import type { NestExpressApplication } from '@nestjs/platform-express';
import compression from 'compression';
import { json, type NextFunction, type Request, type Response, Router } from 'express';
import helmet from 'helmet';
import { installed } from '@lemming/base/install.js';
import { LOG, type Log } from '@lemming/base/log.js';
import { Refusal } from '@lemming/base/refusal.js';
import { Gate } from '../auth/gate.js';
import { Origins } from '../auth/origins.js';
import { Metrics } from '../metrics/metrics.js';
import { INERT } from './content-policy.js';
import { dashboard } from './dashboard.js';
import { BODY_LIMIT_MB, ErrorFilter, refuseUnparsed } from './errors.js';
import { observe } from './observe.js';

/** What a request passes on its way to a controller or a file, in order. */
export function buildPipeline(app: NestExpressApplication): void {
  const log = app.get<Log>(LOG);
  const gate = app.get(Gate);
  const origins = app.get(Origins);

  const api = Router().use(
    async (request, response, next) => {
      response.set('cache-control', 'no-store');
      if (request.path === '/health' && ['GET', 'HEAD'].includes(request.method)) return next('router');
      // Before the body, so that a stranger's is never read.
      await gate.admit(request);
      next();
    },
    // Any type is read as JSON, so that `curl -d` needs no header. The Origin check is what stops forms.
    json({ limit: `${BODY_LIMIT_MB}mb`, type: () => true, verify: refuseBrokenText }),
    compression({ threshold: '64kb', level: 1 }),
  );

  const pages = Router().use(
    async (request, _response, next) => {
      if (/^\/api(\/|$)/i.test(request.path)) return next('router');
      await origins.check(request);
      next();
    },
    dashboard(installed('dist', 'web')),
  );

  app.getHttpServer().on('clientError', refuseUnparsed);
  app.set('etag', false);
  app.use(
    observe(log, app.get(Metrics), gate),
    helmet({
      contentSecurityPolicy: false,
      // TLS ends at the tunnel or proxy, whose owner decides this for their domain.
      strictTransportSecurity: false,
      referrerPolicy: { policy: 'same-origin' },
      xFrameOptions: { action: 'deny' },
    }),
    (_request: Request, response: Response, next: NextFunction) => {
      response.set('content-security-policy', INERT);
      next();
    },
  );
  app.use('/api', api);
  app.use(pages);
  app.useGlobalFilters(new ErrorFilter(log));
}

/** The decoder would turn the bytes of another encoding into U+FFFD, and store that. */
function refuseBrokenText(_request: unknown, _response: unknown, body: Buffer, charset: string): void {
  if (charset !== 'utf-8' || isUtf8(body)) return;
  throw new Refusal('invalid', 'The body is not UTF-8. Save or convert it as UTF-8.');
}
