import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for `probe` to give something truthy. The limit only ends a hang; it measures nothing. */
export async function until<T>(probe: () => T | Promise<T>, limitMs = 60_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Never came true: ${probe.toString()}`);
    await sleep(25);
  }
}
