import type { Socket } from 'node:net';
import { Duplex, Writable } from 'node:stream';
import type Docker from 'dockerode';
import type { Sandbox } from '../backend.js';
import { Tail } from '../tail.js';

/** A container's stdio. When this connection ends, for whatever reason, the engine closes the container's stdin. */
export async function attach(id: string, container: Docker.Container): Promise<Sandbox> {
  const modem = container.modem as Docker['modem'];
  // The client's own attach() sends its options as a body too, which some engines pass on to the container's stdin.
  const request = {
    path: `/containers/${container.id}/attach?`,
    method: 'POST',
    options: { stream: true, stdin: true, stdout: true, stderr: true },
    file: Buffer.alloc(0),
    hijack: true,
    isStream: true,
    statusCodes: { 404: 'no such container', 500: 'server error' },
  };
  const socket = await new Promise<Socket>((resolve, reject) => {
    modem.dial(request, (error, upgraded) => (error ? reject(error) : resolve(upgraded as Socket)));
  });
  const stream = new Duplex({
    read: () => void socket.resume(),
    write: (chunk: Buffer, _encoding, done) => void socket.write(chunk, done),
    writev: (chunks, done) =>
      void socket.write(Buffer.concat(chunks.map(({ chunk }) => chunk as Buffer)), done),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  const stdout = new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (!stream.push(chunk)) socket.pause();
      done();
    },
  });
  const tail = new Tail();
  modem.demuxStream(socket, stdout, tail);
  for (const event of ['end', 'error', 'close']) socket.on(event, () => stream.destroy());
  return { id, stream, lastWords: () => tail.text };
}
