import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { Inject, Injectable } from '@nestjs/common';
import { Refusal } from '@lemming/base/refusal.js';
import { Options } from '../options.js';

/** The names that this server answers to, and the pages that may call it. */
@Injectable()
export class Origins {
  /** The running tunnel's address. A quick tunnel gets a new one each time that it starts. */
  tunnel?: string;
  /** Asked before a name is refused, for a tunnel that runs beside this process. */
  refresh?: () => Promise<void>;

  constructor(@Inject(Options) private readonly options: Options) {}

  /** Stops DNS rebinding by the Host header, and other sites' pages by the Origin header. */
  async check({ headers: { host = '', origin } }: IncomingMessage): Promise<void> {
    const name = URL.parse(`http://${host}`)?.hostname ?? '';
    if (!this.answersTo(name)) await this.refresh?.();
    if (!this.answersTo(name)) {
      throw new Refusal(
        'forbidden',
        `This server does not answer to the name ${JSON.stringify(name)}. If it should, start it with --public-url or LEMMING_PUBLIC_URL.`,
      );
    }
    if (origin === undefined || this.known().includes(origin)) return;
    const isPublicName = this.known().some((known) => new URL(known).host === host);
    if (!isPublicName && URL.parse(origin)?.host === host.toLowerCase()) return;
    throw new Refusal(
      'forbidden',
      `Pages of ${JSON.stringify(origin)} may not call this server. If that is its own address, start it with --public-url or LEMMING_PUBLIC_URL.`,
    );
  }

  private known(): string[] {
    const { publicOrigins, serverUrl } = this.options;
    return [...publicOrigins, serverUrl, this.tunnel].filter((origin) => origin !== undefined);
  }

  /** An address cannot be rebound, so each one passes. */
  private answersTo(name: string): boolean {
    return (
      name === 'localhost' ||
      isIP(name.replace(/^\[|\]$/g, '')) !== 0 ||
      name === this.options.host.toLowerCase() ||
      this.known().some((origin) => new URL(origin).hostname === name)
    );
  }
}
