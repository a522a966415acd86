import type { Usage } from '../events.js';

export const NO_USAGE: Usage = { input: 0, output: 0, cached: 0 };

export function addUsage(total: Usage, more: Usage): Usage {
  const cost = more.cost === undefined ? total.cost : (total.cost ?? 0) + more.cost;
  return {
    input: total.input + more.input,
    output: total.output + more.output,
    cached: total.cached + more.cached,
    ...(cost !== undefined && { cost }),
  };
}
