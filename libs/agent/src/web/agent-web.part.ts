// The HTML libraries are large, and most tasks never use the web.
export { readPage } from './page.js';
export { searchWeb } from './search.js';
