import { Controller, Delete, Get, HttpCode, Inject, Post, Req, Res } from '@nestjs/common';
import type { CookieOptions, Request, Response } from 'express';
import { isRefusal } from '@lemming/base/refusal.js';
import { cookieName, Gate } from './gate.js';
import { Identities, SESSION_SECONDS } from './identities.js';

function cookieOptions({ headers }: Request): CookieOptions {
  const secure = headers.origin?.startsWith('https:') || headers['x-forwarded-proto'] === 'https';
  return { httpOnly: true, sameSite: 'strict', path: '/api', secure };
}

@Controller('api')
export class SessionController {
  constructor(
    @Inject(Gate) private readonly gate: Gate,
    @Inject(Identities) private readonly identities: Identities,
  ) {}

  /** The one open route. It also tells a page whether it is logged in. */
  @Get('health')
  async health(@Req() request: Request) {
    try {
      const { name, access } = await this.gate.admit(request);
      return { status: 'ok', caller: { name, access } };
    } catch (error) {
      if (isRefusal(error)) return { status: 'ok' };
      throw error;
    }
  }

  @Post('session')
  @HttpCode(200)
  async logIn(@Req() request: Request, @Res({ passthrough: true }) response: Response) {
    const caller = this.gate.callerOf(request);
    // A session cannot open another, or a stolen cookie would outlive its logout and its expiry.
    if (!caller.session) {
      const secret = await this.identities.logIn(caller);
      response.cookie(cookieName(request), secret, {
        ...cookieOptions(request),
        maxAge: SESSION_SECONDS * 1000,
      });
    }
    return { name: caller.name, access: caller.access };
  }

  @Delete('session')
  async logOut(@Req() request: Request, @Res({ passthrough: true }) response: Response) {
    await this.identities.logOut(this.gate.callerOf(request));
    response.clearCookie(cookieName(request), cookieOptions(request));
    return {};
  }
}
