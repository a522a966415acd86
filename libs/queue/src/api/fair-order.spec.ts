import fc from 'fast-check';
import { FairOrder } from './fair-order.js';

const PROJECTS = ['a', 'b', 'c'];

it("serves a project's oldest job after at most two of any other, whatever arrives", () => {
  const steps = fc.array(fc.constantFrom(...PROJECTS, 'serve'), { maxLength: 200, size: 'max' });
  const check = fc.property(steps, (all) => {
    const order = new FairOrder();
    const waiting: { project: string; place: number; passedBy: string[] }[] = [];
    for (const step of all) {
      if (step !== 'serve') waiting.push({ project: step, place: order.join(step), passedBy: [] });
      const next = step === 'serve' && waiting.sort((one, other) => one.place - other.place).shift();
      if (!next) continue;
      order.served(next.place);
      for (const project of PROJECTS.filter((other) => other !== next.project)) {
        const oldest = waiting.find((job) => job.project === project);
        oldest?.passedBy.push(next.project);
        expect(oldest?.passedBy.filter((other) => other === next.project).length ?? 0).toBeLessThanOrEqual(2);
      }
    }
  });
  fc.assert(check, { seed: 1 });
});
