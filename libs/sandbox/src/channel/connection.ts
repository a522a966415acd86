import type { ServerHttp2Stream } from 'node:http2';
import { Duplex } from 'node:stream';

/**
 * A tunnel as a connection for an HTTP/1 server. Such a server ends a batch of writes with an empty one, on which
 * Node's HTTP/2 frees the batch before it is sent, and sends freed memory. So each batch goes on as one buffer.
 */
export function connectionOf(stream: ServerHttp2Stream): Duplex {
  const connection = new Duplex({
    read: () => void stream.resume(),
    writev: (batch, done) =>
      void stream.write(Buffer.concat(batch.map(({ chunk }) => chunk as Buffer)), done),
    final: (done) => void stream.end(done),
    destroy(error, done) {
      // After an orderly end, the stream closes by itself once its last frames are out.
      if (!stream.writableEnded || !stream.readableEnded) stream.destroy();
      done(error);
    },
  });
  stream.on('data', (chunk: Buffer) => connection.push(chunk) || stream.pause());
  stream.on('end', () => connection.push(null));
  stream.on('close', () => (stream.readableEnded && connection.writableEnded) || connection.destroy());
  return connection;
}
