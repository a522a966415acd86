import { requestStop, runView } from '@lemming/engine/state/run-state.js';
import { clearWaits } from '@lemming/engine/state/waits.js';
import { loop as contracts } from '../contracts/loop.js';
import { implement } from '../handler.js';
import { start } from '../start.js';

export const operation = implement<'loop'>(contracts, {
  getLoop: (_, { project, place }) => runView(project, place.home),

  async startLoop({ env, ...options }, call) {
    await start(call, options, env && { env });
    return runView(call.project, call.place.home);
  },

  stopLoop: ({ after_current_task: afterCurrentTask }, { project }) => ({
    was_running: requestStop(project, { afterCurrentTask }),
  }),

  tryNow(_, { place }) {
    clearWaits(place.home);
    return {};
  },
});
