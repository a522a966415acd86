// The engine, the sandbox and the operator's settings: loaded only by the commands that need them.
export { readMinutes } from '@lemming/roadmap/config.js';
export { openTokens } from '../../api/src/auth/tokens.js';
export { work } from './run/work.js';
export { openServices, operatorFrom } from './services.js';
export { allowHosts } from './setup/allow.js';
export { chooseSandbox } from './setup/choose-sandbox.js';
export { runDemo } from './setup/demo.js';
export { runDoctor } from './setup/doctor.js';
export { initRoadmap } from './setup/init.js';
export { printModels, printPing } from './setup/local-model.js';
