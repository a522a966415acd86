import type { Brief } from '@lemming/runners/local/brief.js';
import { clip } from '../clip.js';
import { condenseRules } from '../context/rules.js';
import type { Reply } from '../model/reply.js';
import { triesToCall } from '../model/text-calls.js';
import type { Bench } from './bench.js';
import { allowance } from './effort.js';
import { Repeats } from './repeats.js';
import { rewriteOneFile } from './whole-file.js';

export interface Ending {
  readonly answer: string;
  /** Why the task is not done. Absent if it is. */
  readonly failure?: string;
}

/** Asks the model and runs its calls, until it gives an answer that the verifier accepts or gets nowhere. */
export async function work(brief: Brief, bench: Bench): Promise<Ending> {
  const { history, tree, verifier } = bench;
  const { steps } = allowance(brief);
  const repeats = new Repeats();
  const reminder = brief.rules?.every ? condenseRules(brief.rules.text, 400) : '';

  await bench.open();
  for (let step = 1; step <= steps && !repeats.stuck; step++) {
    const reply = await bench.ask();
    const flaw = flawOf(reply);
    if (!flaw && reply.calls.length > 0) {
      await bench.act(reply, ({ name, args }, { output }) => repeats.note(name + args, output, tree.state));
    } else {
      bench.record(reply);
      const objection = flaw ?? (await verifier.objection(reply.text));
      if (!objection) return { answer: reply.text };
      const path = step === 2 && !verifier.acted && brief.task && (await rewriteOneFile(bench, brief.task));
      if (path) return closeWith(bench, `Rewrote ${path}, and the check now passes.`);
      repeats.note('reply', flaw ?? '', tree.state);
      history.tell(objection);
    }
    if (reminder && step % (brief.rules?.every ?? 1) === 0)
      history.tell(`Remember the project's rules:\n${reminder}`);
  }
  return wrapUp(bench, repeats.stuck ? 'kept repeating itself' : `used all of its ${steps} steps`);
}

/** An answer that is ours, and not the model's. The next turn must know of it too. */
function closeWith({ history }: Bench, answer: string): Ending {
  history.tell(answer);
  return { answer };
}

/** What makes a reply unfit to act on or to end with, in words for the model. */
function flawOf({ end, calls, text, reasoning }: Reply): string | undefined {
  if (end === 'looping')
    return 'Your reply was stopped because it kept repeating itself. Take the next step.';
  if (end === 'cut' && reasoning && !text && calls.length === 0) {
    return 'You ran out of room while thinking. Think less, and take the next step.';
  }
  if (end === 'cut') {
    return 'Your reply was cut off, so nothing in it was run. Send less at a time: write a short file, then add to it with edit_file.';
  }
  if (calls.length > 0) return undefined;
  if (triesToCall(text))
    return 'That tool call was malformed or named no known tool, so it was not run. Send it again.';
  return text === '' ? 'Your reply was empty. Call a tool, or give your answer.' : undefined;
}

/** Work that was broken off counts only if it turned the check from failing to passing. */
async function wrapUp(bench: Bench, why: string): Promise<Ending> {
  const { history, verifier } = bench;
  const failure = await verifier.failure();
  if (failure) {
    return {
      answer: `Not done: the model ${why}. ${verifier.facts}`,
      failure: `The model ${why}, and ${clip(failure, 1500)}`,
    };
  }
  history.tell('Stop using tools. Give your answer now, or say what you did and what is left.');
  const reply = await bench.ask({ tools: [] });
  bench.record(reply);
  const answer = flawOf(reply) || reply.calls.length > 0 ? '' : reply.text;
  if (verifier.mended || (answer && !verifier.expectsWork)) return { answer: answer || verifier.facts };
  return { answer, failure: `The model ${why} before it had finished. ${verifier.facts}` };
}
