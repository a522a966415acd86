import fc from 'fast-check';
import { redact, secretsIn, secretsInJson, StreamRedactor } from './redact.js';

describe('secretsIn', () => {
  it('finds secret-named values and passwords in URLs', () => {
    const env = {
      ANTHROPIC_API_KEY: 'made-up-key-1\n',
      npm_token: 'made-up-token',
      PGPASSWORD: 'made-up-password',
      DATABASE_URL: 'postgres://app:made-up-in-url@db/app',
    };
    expect(secretsIn(env)).toEqual(['made-up-key-1', 'made-up-token', 'made-up-password', 'made-up-in-url']);
  });

  it('finds them at any depth of JSON, unless it is cut short', () => {
    const login = JSON.stringify({ tokens: { refresh_token: 'made-up-token', account_id: 'account-1' } });
    expect([secretsInJson(login), secretsInJson(login.slice(0, -1))]).toEqual([['made-up-token'], []]);
  });

  it('leaves short values, places and ordinary names', () => {
    const env = {
      API_KEY: 'short',
      SSH_AUTH_SOCK: '/run/agent.sock',
      GIT_AUTHOR_NAME: 'Some Person',
      KEYBOARD: 'qwertz-layout',
      PATH: '/usr/local/bin',
      UNSET_TOKEN: undefined,
    };
    expect(secretsIn(env)).toEqual([]);
  });
});

describe('redact', () => {
  it('hides a secret as it is, in JSON, in JSON within JSON and in a URL', () => {
    const secret = 'pä"ss/\nword';
    const json = JSON.stringify(secret);
    const forms = [secret, json, JSON.stringify(json), '"p\\u00e4\\"ss/\\nword"', encodeURIComponent(secret)];
    expect(forms.map((form) => redact(form, [secret]).replace(/[\\"]/g, ''))).toEqual(
      forms.map(() => '[redacted]'),
    );
  });

  it('leaves no part of overlapping secrets', () => {
    expect(redact('<abcdefgh>', ['abcde', 'defgh', ''])).toBe('<[redacted]>');
  });
});

describe('StreamRedactor', () => {
  it('passes ordinary output at once, and holds only what may begin a secret', () => {
    const redactor = new StreamRedactor(['sk-made-up']);
    const shown = ['Working... ', 'key sk-ma', 'de-up, sk-', 'other'].map((text) =>
      redactor.push(Buffer.from(text)).toString(),
    );
    expect(shown).toEqual(['Working... ', 'key ', '[redacted], ', 'sk-other']);
  });

  it('gives the same result however the bytes are cut', () => {
    const text = (maxLength: number) =>
      fc.string({ unit: fc.constantFrom('a', 'b', 'é', '"'), maxLength, size: 'max' });
    const property = fc.property(
      text(60),
      fc.array(text(5), { maxLength: 3 }),
      fc.integer({ min: 1, max: 7 }),
      (whole, secrets, step) => {
        const bytes = Buffer.from(whole);
        const redactor = new StreamRedactor(secrets);
        const shown = [];
        for (let at = 0; at < bytes.length; at += step)
          shown.push(redactor.push(bytes.subarray(at, at + step)));
        expect(Buffer.concat([...shown, redactor.end()]).toString()).toBe(redact(whole, secrets));
      },
    );
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });
});
