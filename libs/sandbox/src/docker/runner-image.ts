import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { installed } from '@lemming/base/install.js';
import type { Settings } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import type Docker from 'dockerode';
import * as z from 'zod';
import type { Progress } from '../backend.js';
import { LABELS } from './engine.js';

const eventSchema = z.object({
  stream: z.string().optional(),
  status: z.string().optional(),
  progress: z.string().optional(),
  error: z.string().optional(),
});

/** Our runner image for the operator's choice of agents. Its tag changes whenever one of its inputs does. */
export class RunnerImage {
  readonly tag: string;
  private readonly context = installed('docker', 'runner');
  private readonly files = readdirSync(this.context).sort();
  private readonly agents: string;

  constructor(private readonly settings: Settings) {
    this.agents =
      [...new Set(settings.agents)]
        .filter((name) => name !== 'none')
        .sort()
        .join(' ') || 'none';
    const hash = createHash('sha256').update(this.agents);
    for (const file of this.files) hash.update(`\0${file}\0`).update(readFileSync(join(this.context, file)));
    this.tag = `lemming-runner:${hash.digest('hex').slice(0, 12)}`;
  }

  async build(docker: Docker, progress: Progress, abortSignal: AbortSignal): Promise<void> {
    progress(
      `Building the runner image ${this.tag} (agents: ${this.agents}). This takes a few minutes, once.`,
    );
    const { build_network: networkmode } = this.settings;
    const input = await docker.buildImage(
      { context: this.context, src: [...this.files] },
      {
        t: this.tag,
        buildargs: { AGENTS: this.agents },
        labels: { [LABELS.ours]: '' },
        forcerm: true,
        abortSignal,
        ...(networkmode && { networkmode }),
      },
    );
    let last = '';
    for await (const line of createInterface({ input })) {
      const event = eventSchema.parse(JSON.parse(line || '{}'));
      if (event.error) throw buildFailure(event.error, last);
      // A pull reports every few kilobytes.
      const text = event.stream ?? (event.progress ? '' : (event.status ?? ''));
      for (const shown of stripVTControlCharacters(text).split(/[\r\n]+/)) {
        if (shown.trim() && !/^( ---> |Removing intermediate)/.test(shown)) progress((last = shown.trim()));
      }
    }
  }
}

function buildFailure(error: string, lastLine: string): Refusal {
  const cause = error.startsWith('The command') && lastLine ? lastLine : error;
  return new Refusal(
    'unavailable',
    `The runner image did not build (${cause.slice(0, 300)}). If builds have no network here, set LEMMING_BUILD_NETWORK=host; or name an image of your own in LEMMING_IMAGE.`,
  );
}
