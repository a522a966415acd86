import { scratch } from '../../support/scratch.js';
import { startServer } from '../../support/server.js';
import { PROJECT } from './agent.js';
import { send } from './send.js';

// What version 1 wrote. Never edit a sample: add another for a new version.
const HOME = {
  'server/token': 'lem_the-owner\n',
  'server/credentials.json': `{
  "version": 1,
  "tokens": [{ "name": "phone", "access": "read", "created_at": 1799000000.5, "digest": "1e214792af13dca5128947ddfb485db7c26a37ae2ef0a9fb0f7c15c316796a4d" }],
  "sessions": [{ "digest": "a04c394521a4d091f993fb40643472d9f25298563a3ae67961dbdfc2130c5c14", "token": "1e214792af13dca5128947ddfb485db7c26a37ae2ef0a9fb0f7c15c316796a4d", "expires_at": 9000000000 }]
}
`,
  'server/repeats/a18f25511988edd34903b90139059ff88b9b8838e7f411e305636f2723d65414.json': `{
  "version": 1,
  "request": "6d96af3f02d40c57468791c3f6644e7f951ff60f6ac302173a21e3c54dfbc187",
  "response": { "status": 201, "body": { "id": "1f0c9a2e" } }
}
`,
};

it('opens the tokens, sessions and idempotency keys of version 1', async () => {
  const { url, api, token } = await startServer({ home: scratch(HOME) });
  const caller = async (headers: Record<string, string>) =>
    (await send(url, { path: '/api/health', headers: { host: 'localhost', ...headers } })).body.caller;

  const repeat = await api('POST', `${PROJECT}/tasks`, { description: 'Once' }, { 'idempotency-key': 'one' });

  expect(token).toBe('lem_the-owner');
  expect(await caller({ authorization: 'Bearer lem_the-phone' })).toEqual({ name: 'phone', access: 'read' });
  expect(await caller({ cookie: 'lemming=lem_the-session' })).toEqual({ name: 'phone', access: 'read' });
  expect(repeat.body).toEqual({ id: '1f0c9a2e' });
});
