import { type Cli, define, JSON_FLAG } from '../cli.js';
import { columns, show } from '../output.js';
import { withAgentFlags } from '../run/flags.js';
import { localProject, onHost, refuseInSandbox } from '../session.js';
import { headline } from '../views/format.js';

const withChatFlags = (command: ReturnType<typeof define>) =>
  withAgentFlags(command).option('--check <command>', "the check, or off (default: the project's)");

export function agentCommands(cli: Cli): void {
  const { program, call } = cli;

  withChatFlags(
    define(program, 'chat', 'Work with a local model, turn by turn', 'chat', 'chat --effort high'),
  ).action(async (flags) => {
    refuseInSandbox();
    const project = localProject(await cli.session(), 'chat');
    process.exitCode = await (await import('../chat/chat.host.js')).runChat(project, flags);
  });

  withChatFlags(
    define(program, 'mcp', 'Serve the built-in agent and the roadmap to an MCP client, on stdio', 'mcp'),
  ).action(async (flags) => {
    refuseInSandbox();
    await (await import('../mcp/mcp.host.js')).runMcp(await cli.session(), flags);
  });

  define(
    program,
    'ping',
    'Find the local model server, try one tool call, and say what to change',
    'ping',
    'ping --model qwen3.5-9b',
  )
    .option('--model <name>', 'the model to try')
    .option(...JSON_FLAG)
    .action(async (options) => (await onHost()).printPing(options));

  define(program, 'models', "List the local model server's models", 'models')
    .option(...JSON_FLAG)
    .action(async (options) => (await onHost()).printModels(options));

  // What the runner `local` starts inside a sandbox.
  program
    .command('agent', { hidden: true })
    .argument('<file>')
    .action(async (file) => (await import('@lemming/agent/agent.part.js')).runAgentProgram(file));

  define(program, 'skills', 'List the authored skills, and the solutions of verified tasks', 'skills')
    .option(...JSON_FLAG)
    .action(async (options) => {
      const skills = (await call('listSkills', {})).items;
      const solutions = (await call('listMemory', { limit: 1000 })).items.filter(
        ({ kind }) => kind === 'solution',
      );
      const rows = [
        ...skills.map(({ name, description }) => ['skill', name, headline(description, 80)]),
        ...solutions.map(({ id, title }) => ['solution', id, headline(title, 80)]),
      ];
      show({ skills, solutions }, options, () =>
        rows.length > 0
          ? columns(rows)
          : ['Nothing yet. Each verified task adds a solution, and `/skill new` in `lemming chat` a skill.'],
      );
    });

  const memory = define(
    program,
    'memory',
    'List, search, add to or delete what later tasks are reminded of',
    'memory',
    'memory search timezone',
  );
  memory
    .command('list', { isDefault: true })
    .alias('search')
    .description('List all entries, or those that fit some words. With -v, in full')
    .argument('[words...]')
    .option(...JSON_FLAG)
    .action(async (words, options) =>
      show(await call('listMemory', { q: words.join(' '), limit: 1000 }), options, ({ items }) => {
        if (items.length === 0) return ['Nothing found.'];
        if (cli.globals().verbose)
          return items.flatMap(({ id, title, text }) => [`(${id}) ${title}`, text.trim(), '']);
        return columns(
          items.map(({ id, kind, helped, title }) => [id, kind, `helped ${helped}`, headline(title, 80)]),
        );
      }),
    );
  define(memory, 'add', 'Remember something', 'memory add "The tests need TZ=UTC"')
    .argument('<text>')
    .option(...JSON_FLAG)
    .action(async (text, options) => show(await call('addMemory', { text }), options, ({ id }) => [id]));
  define(memory, 'delete', 'Forget an entry', 'memory delete 5b2e')
    .argument('<entry>', 'its id, or a prefix that only one entry has')
    .action(async (id) => show(await call('deleteMemory', { id }), {}, () => [`Forgot ${id}.`]));
}
