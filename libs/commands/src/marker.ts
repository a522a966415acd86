import { join } from 'node:path';

/** What a containerized server leaves in a project that it owns. It holds no secret. */
export interface Marker {
  readonly version: 1;
  readonly project: string;
  /** Where the server is reached from its host. */
  readonly url: string;
}

/** Its folder also holds a `.gitignore` of `*`. */
export function markerFile(folder: string): string {
  return join(folder, '.lemming', 'server', 'marker.json');
}
