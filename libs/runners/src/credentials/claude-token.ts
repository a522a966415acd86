import type { LoginRules } from './login.js';
import { readSecret } from './providers.js';

const VARIABLE = 'CLAUDE_CODE_OAUTH_TOKEN';

/** The operator's long-lived token goes to the CLI as it is. It is neither stored nor swapped. */
export const claudeToken: LoginRules['subscription'] = {
  step: () => `run \`claude setup-token\` and set ${VARIABLE} to what it prints`,
  find(operator) {
    const token = readSecret(VARIABLE, operator);
    if (!token) return undefined;
    const lease = { env: { [VARIABLE]: token }, secrets: [token], finish: () => Promise.resolve() };
    return { source: VARIABLE, account: token, lease: () => Promise.resolve(lease) };
  },
};
