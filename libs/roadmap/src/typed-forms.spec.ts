import { readFileSync } from 'node:fs';
import { installed } from '@lemming/base/install.js';
import { configSchema, taskSchema } from './schema.js';
import { hashOf, READER } from './store/snapshot.js';
import { editorSchema } from './typed-forms.js';

it('is what docs/tasks.schema.json says (`npm run schema` writes it)', () => {
  expect(JSON.parse(readFileSync(installed('docs', 'tasks.schema.json'), 'utf8'))).toEqual(editorSchema());
});

it('has a new READER when its fields or defaults change, so that no older cache is used', () => {
  const fields = [Object.keys(taskSchema.shape), Object.keys(configSchema.shape), configSchema.parse({})];
  expect(READER.split('-')[1]).toBe(hashOf(JSON.stringify(fields)).slice(0, 8));
});
