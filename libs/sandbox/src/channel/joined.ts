import { Duplex, type Readable, type Writable } from 'node:stream';

/**
 * Two one-way streams as one that HTTP/2 can run over. It only ever closes: on an end or an error, Node's wrapper
 * starts a shutdown, and fails an assertion if the session still has a frame to write.
 */
export function joined(input: Readable, output: Writable): Duplex {
  const stream = new Duplex({
    read: () => void input.resume(),
    writev: (batch, done) =>
      void output.write(Buffer.concat(batch.map(({ chunk }) => chunk as Buffer)), () => done()),
  });
  input.on('data', (chunk: Buffer) => stream.push(chunk) || input.pause());
  input.on('end', () => stream.destroy());
  for (const side of [input, output]) {
    for (const event of ['error', 'close']) side.on(event, () => stream.destroy());
  }
  return stream;
}
