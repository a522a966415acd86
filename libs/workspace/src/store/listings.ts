import type { Git } from '../git/git.js';

/** A task's start and its result, for a few tasks at once. Each result is the next task's start. */
const REMEMBERED = 4;

/** The files of trees, as hashes by path. */
export class Listings {
  private readonly known = new Map<string, ReadonlyMap<string, string>>();

  constructor(private readonly git: Git) {}

  async of(tree: string): Promise<ReadonlyMap<string, string>> {
    const files = this.known.get(tree) ?? (await this.list(tree));
    this.known.delete(tree);
    this.known.set(tree, files);
    for (const key of [...this.known.keys()].slice(0, -REMEMBERED)) this.known.delete(key);
    return files;
  }

  private async list(tree: string): Promise<Map<string, string>> {
    const lines = (await this.git.run(['ls-tree', '-r', '-z', tree])).out.toString().split('\0').slice(0, -1);
    return new Map(
      lines.map((line) => {
        const tab = line.indexOf('\t');
        return [line.slice(tab + 1), line.slice(tab - 40, tab)];
      }),
    );
  }
}
