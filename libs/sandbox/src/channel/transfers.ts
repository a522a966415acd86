import type { ServerHttp2Stream } from 'node:http2';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { StreamRedactor } from '@lemming/base/redact.js';
import type { JobLink, OutputStream } from '@lemming/queue/job.js';
import { ignore } from '../settle.js';
import { reply } from './channel.js';
import { readCommits } from './reports.js';

export async function sendBundle(stream: ServerHttp2Stream, link: JobLink): Promise<void> {
  const bundle = await link.bundle(await readCommits(stream));
  if (!bundle) return reply(stream, 204);
  if (stream.closed || stream.destroyed) return void bundle.destroy();
  stream.respond({ ':status': 200 });
  await pipeline(bundle, stream);
}

export async function takeWork(
  stream: ServerHttp2Stream,
  link: JobLink,
  work: { job: string; commit: string },
): Promise<void> {
  // A stream of its own, so that a link that gives up on the bundle does not take the answer's way with it.
  const bundle = stream.pipe(new PassThrough()).on('error', ignore);
  stream.once('close', () => stream.readableEnded || bundle.destroy(new Error('The bundle was cut short.')));
  try {
    await link.save({ ...work, bundle });
  } finally {
    stream.unpipe(bundle).resume();
    bundle.destroy();
  }
}

export async function takeOutput(
  stream: ServerHttp2Stream,
  name: OutputStream,
  link: JobLink,
  secrets: readonly string[],
): Promise<void> {
  const redactor = new StreamRedactor(secrets);
  // A link that refuses output must not block the program: the loop has the signal for ending it.
  const pass = async (chunk: Buffer): Promise<void> => {
    if (chunk.length > 0) await link.output(name, chunk).catch(ignore);
  };
  for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    await pass(redactor.push(chunk));
  }
  await pass(redactor.end());
}
