import { type Operator, settingsFile } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { LemaConfig } from './lema-config.js';
import { type Address, probe, type Server } from './probe.js';

/** LM Studio, Ollama, and the two ports that llama.cpp has had as its default. */
const USUAL_URLS = [1234, 11434, 8080, 9931].map((port) => `http://127.0.0.1:${port}/v1`);

const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** To people, `localhost` means their machine, even when this process runs in a container. */
export function reachable(text: string, { settings }: Operator): URL {
  const url = new URL(text);
  if (settings.host_alias && isLoopback(url)) url.hostname = settings.host_alias;
  return url;
}

/** Takes a model server's address with or without its `/v1`. */
export function baseUrl(text: string, operator: Operator): string {
  const url = reachable(text, operator);
  return url.origin + (url.pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1');
}

/** The server that the operator or the project names, if either does. The key goes only to the operator's. */
export function namedAddress(operator: Operator, config: LemaConfig): Address | undefined {
  const own = operator.settings.local_url ?? operator.env.LEMA_BASE_URL?.trim();
  if (own) {
    if (!/^https?:\/\//i.test(own) || !URL.canParse(own)) {
      throw new Refusal('invalid', `LEMA_BASE_URL must be like http://localhost:1234/v1, not "${own}".`);
    }
    return { url: baseUrl(own, operator), key: operator.env.LEMMING_LOCAL_API_KEY };
  }
  if (!config.baseUrl) return undefined;
  if (!isLoopback(new URL(config.baseUrl))) {
    throw new Refusal(
      'unavailable',
      `lema.config.json would send this project's code to ${new URL(config.baseUrl).host}. ` +
        `To allow that, set LEMMING_LOCAL_URL=${baseUrl(config.baseUrl, operator)} or local_url in ${settingsFile(operator.home)}.`,
    );
  }
  return { url: baseUrl(config.baseUrl, operator) };
}

/** The named server, or else the first usual one that answers, preferring one that has a chat model. */
export async function findServer(
  operator: Operator,
  config: LemaConfig,
  usualUrls: readonly string[] = USUAL_URLS,
): Promise<Server> {
  const named = namedAddress(operator, config);
  if (named) return serverAt(named, operator);
  const urls = usualUrls.map((url) => baseUrl(url, operator));
  const answers = await Promise.all(urls.map((url) => probe({ url }, 2000)));
  const servers = answers.filter((answer) => typeof answer !== 'number');
  const server = servers.find(({ models }) => models.some((model) => !model.embedding)) ?? servers[0];
  if (server) return server;
  throw new Refusal(
    'unavailable',
    `No local model server answers at ${urls.map((url) => new URL(url).host).join(', ')}. ` +
      'Start LM Studio, Ollama or llama.cpp, or set LEMMING_LOCAL_URL.' +
      hostAdvice(operator),
  );
}

export async function serverAt(address: Address, operator: Operator): Promise<Server> {
  const answer = await probe(address, 10_000);
  if (typeof answer !== 'number') return answer;
  throw new Refusal('unavailable', whyNot(address.url, answer) + (answer === 0 ? hostAdvice(operator) : ''));
}

function hostAdvice({ settings }: Operator): string {
  return settings.host_alias
    ? " On Linux, a server that listens only on the host's loopback needs `docker compose --profile host-models up -d`."
    : '';
}

function whyNot(url: string, status: number): string {
  if (status === 0) return `No model server answers at ${url}. Start it, or set LEMMING_LOCAL_URL.`;
  if (status === 503) return `The model server at ${url} is still loading its model. Try again in a moment.`;
  if (status === 401 || status === 403) {
    return `The model server at ${url} wants a key. Set LEMMING_LOCAL_API_KEY, with LEMMING_LOCAL_URL.`;
  }
  return `${url}/models gave no list of models (HTTP ${status}). The address should be like http://localhost:1234/v1.`;
}
