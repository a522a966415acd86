import type { Project } from '@lemming/roadmap/project.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';

export interface PromptInput {
  readonly home: string;
  readonly project: Project;
  readonly roadmap: Roadmap;
  readonly task: Task;
}

export interface TaskPromptInput extends PromptInput {
  /** The command that will judge the work, if there is one. */
  readonly check?: string;
  /** Further Markdown sections for this attempt, such as a conflict to resolve or what solved a like task. */
  readonly sections: readonly string[];
  /** For the built-in agent, whose window is small and whose system message has the rules and the check. */
  readonly lean?: boolean;
}

export interface HookPromptInput extends PromptInput {
  /** How the task ended, or is about to. */
  readonly result: 'completed' | 'failed';
  /** The paths that it changed. */
  readonly changed: readonly string[];
}
