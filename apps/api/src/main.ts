// The entry of `nest start api`. A release starts through `lemming serve`.
import { serve } from './serve.host.js';

await serve({ projects: 'projects' });
