import { applyChange } from '@lemming/commands/live-change.js';
import type { ServerFrame } from '@lemming/commands/live.js';
import type { Scope } from '@lemming/commands/routes.js';
import type { RunView } from '@lemming/engine/state/run-record.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';
import { useScope } from '../address/address.js';
import { watch } from './live.js';
import { Store, useStore } from './store.js';

interface State {
  roadmap?: Roadmap;
  loop?: RunView;
  /** With a broken file, `roadmap` stays as it last was. */
  problem?: { code: string; message: string };
}

class LiveRoadmap extends Store<State> {
  private cursor?: string;
  private stop?: () => void;

  constructor(readonly scope: Scope) {
    super({});
  }

  protected override wake() {
    this.stop = watch(
      // A server with nothing new to say would not tell us that a problem is over.
      () => ({ topic: 'roadmap', ...this.scope, cursor: this.state.problem ? undefined : this.cursor }),
      (frame) => this.receive(frame),
    );
  }

  protected override sleep() {
    this.stop?.();
  }

  private receive({ event, data }: ServerFrame) {
    if (event === 'run') this.set({ loop: data.run });
    if (event === 'refused') this.set({ problem: data });
    if (event === 'roadmap') {
      this.cursor = data.cursor;
      this.set({ roadmap: applyChange(this.state.roadmap, data.change), problem: undefined });
    }
  }
}

/** The roadmap that was open last is kept, so that its other pages open at once and ask only for what changed. */
let kept: LiveRoadmap | undefined;

function storeFor(scope: Scope): LiveRoadmap {
  if (kept?.scope.project !== scope.project || kept.scope.run !== scope.run) kept = new LiveRoadmap(scope);
  return kept;
}

/** The roadmap that the address names, and the state of its loop. */
export function useRoadmap(): State {
  return useStore(storeFor(useScope()));
}
