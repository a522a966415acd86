import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '@lemming/base/operator.js';

const TRIES = 3;
const TIMEOUT_MS = 5000;

export interface Report {
  readonly event: 'blocked' | 'failed' | 'waiting' | 'finished';
  readonly folder: string;
  readonly run: string;
  readonly task?: string;
  readonly message: string;
}

/** Resolves to the reason if it could not be delivered. The address is a secret, so the reason leaves it out. */
export async function callWebhook(settings: Settings, report: Report): Promise<string | undefined> {
  if (!settings.webhook) return undefined;
  const request = { method: 'POST', redirect: 'error', ...payload(settings.webhook_format, report) } as const;
  for (let tries = 1; ; tries++) {
    const response = await fetch(settings.webhook, {
      ...request,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => undefined);
    await response?.body?.cancel().catch(() => undefined);
    if (response?.ok) return undefined;
    const final = response && response.status < 500 && response.status !== 429;
    if (final || tries === TRIES)
      return response ? `it answered ${response.status}` : 'it could not be reached';
    await sleep(500 * tries);
  }
}

function payload(
  format: Settings['webhook_format'],
  { folder, ...report }: Report,
): Pick<RequestInit, 'headers' | 'body'> {
  const project = basename(folder);
  const text = `${project}: ${report.message}`.slice(0, 1000);
  if (format === 'ntfy') {
    return {
      headers: {
        Title: `Lemming: ${report.event}`,
        Priority: report.event === 'blocked' ? 'high' : 'default',
      },
      body: text,
    };
  }
  // Slack reads these three characters as markup, with which an agent's text could ping a whole channel.
  const slackText = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const body = format === 'slack' ? { text: slackText, mrkdwn: false } : { project, ...report };
  return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}
