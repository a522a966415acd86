import * as z from 'zod';

export const nothing = () => z.strictObject({});

export const someText = () => z.string().trim().min(1, 'must not be empty');

export const taskId = () => z.string().min(1).describe('A task id, or a prefix that only one task has.');

export const oneTask = () => z.strictObject({ id: taskId() });

export const seenText = () =>
  z.string().optional().describe('The text that the editor last saw. If it has changed, this is a conflict.');

export const startFlag = () =>
  z.boolean().optional().describe('Also start the loop, unless it is running. Needs a server.');

export const paging = () => ({
  offset: z.int().nonnegative().default(0),
  limit: z.int().positive().max(10_000).default(100),
});

export const listOf = <Item extends z.ZodType>(item: Item) => z.object({ items: z.array(item) });

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  listOf(item).extend({
    total: z.int().describe('All that match, on any page.'),
    next: z.int().optional().describe('The offset of the next page. Absent on the last.'),
  });
