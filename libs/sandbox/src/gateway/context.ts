import type { ApiRequest, ApiResponse, GatewayRules, Notice } from '@lemming/queue/job.js';
import type { Way } from './egress.js';

/** What the gateway's routes know of their job. */
export interface Context extends Way {
  readonly rules: GatewayRules;
  readonly token: string;
  readonly secrets: readonly string[];
  /** Both remove the secrets first. */
  api(request: ApiRequest): Promise<ApiResponse>;
  notice(notice: Notice): void;
}
