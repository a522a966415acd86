import { AwkwardLayout } from '../yaml/edit-map.js';
import { editEntry, editFrame } from '../yaml/edit-pieces.js';
import { YamlFault } from '../yaml/parse.js';

// The edits that need the YAML library.

export { normalise, withTaskList } from '../yaml/normalise.js';
export const tryEditEntry = unlessAwkward(editEntry);
export const tryEditFrame = unlessAwkward(editFrame);

function unlessAwkward<Args extends unknown[]>(edit: (...args: Args) => string) {
  return (...args: Args): string | undefined => {
    try {
      return edit(...args);
    } catch (error) {
      if (error instanceof AwkwardLayout || error instanceof YamlFault) return undefined;
      throw error;
    }
  };
}
