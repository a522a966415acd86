// Writes the JSON Schema that editors check tasks.yml with.
import { writeJson } from '@lemming/base/files.js';
import { installed } from '@lemming/base/install.js';
import { editorSchema } from '@lemming/roadmap/typed-forms.js';

writeJson(installed('docs', 'tasks.schema.json'), editorSchema());
