import { All, Controller, Inject, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { dispatch } from '@lemming/commands/dispatch.js';
import { errorResponse } from '@lemming/commands/errors.js';
import { matchRoute } from '@lemming/commands/match.js';
import { routes } from '@lemming/commands/routes.js';
import type { ApiRequest, ApiResponse } from '@lemming/queue/job.js';
import { Gate } from '../auth/gate.js';
import { nameRoute } from '../http/observe.js';
import { ServerPlace } from '../server-place.js';
import { methodsAt } from './methods.js';
import { Repeats, takesKey } from './repeats.js';

/** Every operation of libs/commands, which knows their routes, schemas and rights. Only HTTP is dealt with here. */
@Controller('api')
export class CommandsController {
  constructor(
    @Inject(Gate) private readonly gate: Gate,
    @Inject(ServerPlace) private readonly place: ServerPlace,
    @Inject(Repeats) private readonly repeats: Repeats,
  ) {}

  @All('{*path}')
  async call(@Req() request: Request, @Res() response: Response): Promise<void> {
    const caller = this.gate.callerOf(request);
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const call: ApiRequest = { method, path: request.originalUrl, body: request.body };
    const allowed = methodsAt(request.path);
    if (allowed.length > 0 && !allowed.includes(method)) {
      const { body } = errorResponse('invalid', `This path takes ${allowed.join(', ')}, and not ${method}.`);
      return void response.status(405).set('allow', allowed.join(', ')).json(body);
    }
    const { name } = matchRoute(call);
    const route = routes[name];
    nameRoute(response, route.path);

    // A change runs to its end when its caller leaves. Only a read, which may be a long wait, is dropped.
    const left = new AbortController();
    if (route.method === 'GET') response.once('close', () => response.writableFinished || left.abort());
    const carryOut = () => dispatch(call, caller.access, this.place, left.signal);

    const key = takesKey(name, route) ? request.get('idempotency-key') : undefined;
    const answer: ApiResponse & { replayed?: true } =
      key === undefined ? await carryOut() : await this.repeats.once(caller.token, key, call, carryOut);
    if (answer.replayed) response.set('idempotent-replayed', 'true');
    response.status(answer.status).json(answer.body);
  }
}
