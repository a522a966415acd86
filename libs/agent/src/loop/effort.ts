import type { Brief, Effort } from '@lemming/runners/local/brief.js';

/** `steps` and `tokens` are multiples of the medium level's. Every level verifies. */
export const EFFORTS: Record<Effort, { steps: number; tokens: number; think?: boolean; hint?: string }> = {
  low: { steps: 0.5, tokens: 0.5, think: false, hint: 'Take the shortest way.' },
  medium: { steps: 1, tokens: 1 },
  high: {
    steps: 2,
    tokens: 2,
    think: true,
    hint: 'Find the cause and make a short plan before you change anything.',
  },
  ultra: {
    steps: 3,
    tokens: 2,
    think: true,
    hint: 'Find the cause and make a plan first. Before you finish, read your changes again and test the edge cases.',
  },
};

export function allowance({ effort, maxSteps = 24, maxTokens = 2048 }: Brief) {
  const { steps, tokens, think } = EFFORTS[effort];
  return { steps: Math.ceil(maxSteps * steps), maxTokens: Math.ceil(maxTokens * tokens), think };
}
