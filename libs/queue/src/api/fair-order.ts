/** BullMQ's highest priority number. Lower numbers go first. */
const LAST_PLACE = 2 ** 21 - 1;

/**
 * Places in the queue such that projects take turns. Each job stands one place behind its project's last, but a
 * newcomer starts from the place that is being served, so a long backlog neither starves others nor is starved.
 */
export class FairOrder {
  private readonly last = new Map<string, number>();
  private serving = 0;

  join(project: string): number {
    const place = Math.min(Math.max(this.serving, this.last.get(project) ?? 0) + 1, LAST_PLACE);
    this.last.set(project, place);
    return place;
  }

  served(place: number): void {
    this.serving = Math.max(this.serving, place);
  }

  /** Called whenever nothing waits, which keeps the numbers small. */
  reset(): void {
    this.last.clear();
    this.serving = 0;
  }
}
