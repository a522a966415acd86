import type { Operator } from '@lemming/base/operator.js';
import { readLemaConfig } from '@lemming/runners/local/lema-config.js';
import { chooseModel, readyModel, wantedModel } from '@lemming/runners/local/model.js';
import { findServer } from '@lemming/runners/local/server.js';
import { Model } from './model/model.js';

export interface ModelChoice {
  readonly operator: Operator;
  /** The project, whose lema.config.json may name a server and a model. */
  readonly folder: string;
  readonly model?: string;
}

/** The model that the local runner would use, reached from the host. It is for text alone: no tool runs out here. */
export async function connect({ operator, folder, model: wanted }: ModelChoice, signal: AbortSignal) {
  const config = readLemaConfig(folder);
  const server = await findServer(operator, config);
  const chosen = chooseModel(server, wanted ?? wantedModel(operator, config));
  const ready = await readyModel(server, chosen, { operator, config }, signal);
  const model = new Model({ url: ready.url, key: server.key }, ready.spec, { signal, retryMs: [1000] });
  return { config, server, ready, model };
}
