import * as z from 'zod';

/** The kinds of work that a plan knows, each with the evidence that its implementer must give. */
const EVIDENCE = {
  feature: {
    integration: 'where the new code joins the old',
    'edge-cases': 'the odd inputs that you handled',
  },
  bugfix: {
    reproduction: 'how to see the fault, before your change',
    cause: 'the place where it comes from',
  },
  refactor: { equivalence: 'why behaviour is unchanged', affected: 'all that uses what you moved' },
  performance: {
    baseline: 'the figure before your change',
    profile: 'where the time went',
    result: 'the figure now',
  },
  testing: { gap: 'what no test covered', cases: 'the cases that you added, failing ones included' },
  dependencies: {
    'breaking-changes': 'what the new version changes',
    'call-sites': 'every use of it',
    'way-back': 'how to undo it',
  },
  configuration: {
    'dry-run': 'what happened when you tried it',
    'failure-modes': 'what happens if it fails or runs twice',
  },
  documentation: { source: 'the code that makes the text true' },
  infrastructure: { 'dry-run': 'what happened when you tried it' },
  general: { reason: 'why this change does what was asked' },
} as const;

export const categorySchema = z.enum(Object.keys(EVIDENCE));

export function evidenceFor(category: string | undefined): Readonly<Record<string, string>> {
  return Object.entries(EVIDENCE).find(([name]) => name === category)?.[1] ?? EVIDENCE.general;
}
