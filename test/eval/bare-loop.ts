import { connect } from '@lemming/agent/connect.js';
import { type Message, ModelFault } from '@lemming/agent/model/chat.js';
import { bash } from '@lemming/agent/tools/shell.js';
import { readArguments, runTool, type Tool } from '@lemming/agent/tools/tool.js';
import { toolbox } from '@lemming/agent/tools/toolbox.js';
import type { Arm } from './arm.js';
import { runUntrusted } from './shell.js';

/**
 * Runs the model's calls until it makes none, and takes that for done. It has the harness's model client and
 * tools, so the two differ only in the loop.
 */
export const bareLoop: Arm = async ({ prompt, steps, tokens: maxTokens, ...choice }) => {
  const { signal } = new AbortController();
  const { model } = await connect(choice, signal);
  const context = { folder: choice.folder, signal, limit: model.gauge.characters(0.22) };
  const shell: Tool = {
    ...bash,
    async run(args) {
      const { command } = args as { command?: unknown };
      const { code, output } = await runUntrusted(String(command), context, choice.operator);
      return `Exit code ${code}.\n${output}`;
    },
  };
  const tools = toolbox({ skills: [] }, { url: '' }).map((tool) => (tool === bash ? shell : tool));
  const system = 'You are a coding agent in a project folder. Use the tools to do the task.';
  const messages: Message[] = [{ role: 'user', content: prompt }];

  let saidDone = false;
  try {
    for (let step = 0; step < steps && !saidDone; step++) {
      const reply = await model.chat({ system, messages: [...messages], tools, maxTokens });
      const calls = reply.calls.map(({ name, args }, index) => ({
        id: `${step}x${index}`.padStart(9, '0'),
        name,
        args: JSON.stringify(readArguments(args) ?? {}),
      }));
      messages.push({ role: 'assistant', content: reply.text, calls });
      for (const call of calls) {
        const { output } = await runTool(tools, call, context);
        messages.push({ role: 'tool', id: call.id, name: call.name, content: output });
      }
      saidDone = calls.length === 0;
    }
  } catch (error) {
    if (!(error instanceof ModelFault && error.kind === 'overflow')) throw error;
  }
  return { saidDone, tokens: model.usage.input + model.usage.output };
};
