import { Writable } from 'node:stream';

const KEPT_CHARACTERS = 2000;

/** Keeps the end of what is written to it. */
export class Tail extends Writable {
  text = '';

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.text = (this.text + chunk.subarray(-KEPT_CHARACTERS).toString()).slice(-KEPT_CHARACTERS);
    done();
  }
}
