// Runs in a container that has no network, and joins it to two sockets in the mounted folder /bridge.
//   node mcp-bridge.mjs            is the MCP server's stdio
//   node mcp-bridge.mjs COMMAND…   runs the command, with the model server on 127.0.0.1:8000
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [program, ...args] = process.argv.slice(2);

if (program) {
  createServer((client) => pipeline(client, connect('/bridge/model'), client, () => {})).listen(8000, () =>
    spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1)),
  );
} else {
  pipeline(process.stdin, connect('/bridge/mcp'), process.stdout, () => process.exit());
}
