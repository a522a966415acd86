import { jest } from '@jest/globals';
import { StatusLog } from './status-log.js';

it('logs a trouble only if it goes on, and each state once', () => {
  jest.useFakeTimers();
  const lines: string[] = [];
  const status = new StatusLog((text) => lines.push(text));
  status.passing('No API yet');
  status.lasting('Ready');
  jest.runAllTimers();
  for (const step of [1, 2, 3]) status.passing(`Step ${step}`);
  jest.runAllTimers();
  status.lasting('Ready');
  status.lasting('Ready');
  jest.useRealTimers();
  expect(lines).toEqual(['Ready', 'Step 3', 'Ready']);
});
