const REMEMBERED = 16;
const HOPELESS = 5;

/** Notices the same action with the same outcome on the same files, whatever came between. */
export class Repeats {
  private readonly recent: string[] = [];
  stuck = false;

  /** Returns what to tell the model, if this has happened before. */
  note(action: string, outcome: string, treeState: string): string | undefined {
    // Times and process ids differ from run to run, and say nothing new.
    const key = JSON.stringify([action, outcome.replaceAll(/\d+\.\d+|\d+ ?m?s\b|\d{4,}/g, '#'), treeState]);
    this.recent.push(key);
    if (this.recent.length > REMEMBERED) this.recent.shift();
    const count = this.recent.filter((each) => each === key).length;
    this.stuck ||= count >= HOPELESS;
    if (count === 1) return undefined;
    return count === 2
      ? 'You did exactly this before, with the same result.'
      : 'You are going round in circles. Do something different: read the file again, or write all of it with write_file.';
  }
}
