import assert from 'node:assert/strict';
import { test } from 'node:test';
import { countLines } from './lines.js';

void test('a final newline starts no new line', () => {
  assert.equal(countLines('one\ntwo\n'), 2);
});
