import { readFileSync } from 'node:fs';
import { installed } from '@lemming/base/install.js';
import { editorSchema } from './typed-forms.js';

it('is what docs/tasks.schema.json says (`npm run schema` writes it)', () => {
  expect(JSON.parse(readFileSync(installed('docs', 'tasks.schema.json'), 'utf8'))).toEqual(editorSchema());
});
