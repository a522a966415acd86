import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import type Docker from 'dockerode';
import type { Sandbox } from '../backend.js';
import { joined } from '../channel/joined.js';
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
  const stdout = new PassThrough();
  const tail = new Tail();
  modem.demuxStream(socket, stdout, tail);
  // The client heeds no back pressure.
  socket.on('data', () => stdout.writableNeedDrain && socket.pause());
  stdout.on('drain', () => socket.resume());
  const stream = joined(stdout, socket).once('close', () => socket.destroy());
  socket.on('end', () => stream.destroy());
  return { id, stream, lastWords: () => tail.text };
}
