import { describe, expect, it } from '@jest/globals';
import { type LocalServerOptions, startLocalServer } from '../../../../test/support/local-server.js';
import { runTool } from '../tools/tool.js';
import { toolbox } from '../tools/toolbox.js';

type Page = NonNullable<LocalServerOptions['web']>[string];

/** The tool's output, when the gateway gives `page` for every address. */
async function use(name: string, args: object, page: Page, searxng?: string) {
  const gateway = await startLocalServer([], { key: 'job-token', web: { http: page } });
  const tools = toolbox({ skills: [], web: { searxng } }, { url: gateway.root, key: 'job-token' });
  const context = { folder: '.', limit: 1000, signal: new AbortController().signal };
  return {
    ...(await runTool(tools, { name, args: JSON.stringify(args) }, context)),
    asked: gateway.traffic[0]?.path,
  };
}

describe('web_search', () => {
  const query = { query: 'a & b' };
  const result = (kind: string, href: string) =>
    `<div class="result ${kind}"><a class="result__a" href="${href}">Cats &amp; <b>dogs</b></a><a class="result__snippet">All about them</a></div>`;
  const searxng = (body: object): Page => ({ type: 'application/json', body: JSON.stringify(body) });

  it('needs no set-up, and gives real addresses without the advertisements', async () => {
    const body =
      result('result--ad', 'https://ads.example/') +
      result('', '//duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.com%2Fa%3Fb%3D1&amp;rut=9');
    expect(await use('web_search', query, { body })).toEqual({
      asked: 'https://html.duckduckgo.com/html/?q=a+%26+b',
      output: 'Cats & dogs\nhttps://example.com/a?b=1\nAll about them',
      failed: false,
    });
  });

  it('uses SearXNG where one is named', async () => {
    const page = searxng({ results: [{ title: 'Cats', url: 'https://example.com/' }] });
    expect(await use('web_search', query, page, 'https://search.example/')).toMatchObject({
      asked: 'https://search.example/search?q=a+%26+b&format=json',
      output: 'Cats\nhttps://example.com/\n',
    });
  });

  it.each<[string, Page, string?]>([
    ['a test for robots', { status: 202, body: '<div class="anomaly-modal"></div>' }],
    ['a page that it does not know', { body: '<form id="challenge-form"></form>' }],
    ['throttling', { status: 429, body: '' }],
    [
      'a refusal by the gateway',
      { status: 403, type: 'application/json', body: '{"error":{"message":"The web is off."}}' },
    ],
    ['SearXNG without JSON', { status: 403, body: 'Forbidden' }, 'https://search.example'],
    [
      'SearXNG whose engines are blocked',
      searxng({ results: [], unresponsive_engines: [['one', 'CAPTCHA']] }),
      'https://search.example',
    ],
  ])('never takes %s for no results', async (...[, page, url]) => {
    expect(await use('web_search', query, page, url)).toMatchObject({
      failed: true,
      output: expect.stringContaining('blocked or throttled'),
    });
  });

  it('says "No results" when the engine does', async () => {
    expect((await use('web_search', query, { body: '<div class="no-results">None</div>' })).output).toMatch(
      /^No results/,
    );
    expect(
      (await use('web_search', query, searxng({ results: [] }), 'https://search.example')).output,
    ).toMatch(/^No results/);
  });
});

describe('web_fetch', () => {
  const url = 'example.com/guide';

  it('gives readable text, without scripts, styles or menus', async () => {
    const body = `<html><head><style>${'p{}'.repeat(900)}</style></head><body><script>track()</script><nav>Home</nav><h1>Guide</h1><p>Use <a href="/x">this</a> &lt;tag&gt;.</p><pre>a\n  b</pre></body></html>`;
    expect(await use('web_fetch', { url }, { body })).toMatchObject({
      asked: 'https://example.com/guide',
      output: 'Guide\n\nUse this <tag>.\n\na\n  b',
    });
  });

  it("follows the page's own encoding", async () => {
    const body = Buffer.from('<meta charset="iso-8859-1"><p>caf\xe9</p>', 'latin1');
    expect((await use('web_fetch', { url }, { body })).output).toBe('café');
  });

  it('pages through a long text', async () => {
    const page = { type: 'text/plain', body: `${'x'.repeat(900)}the rest` };
    expect((await use('web_fetch', { url }, page)).output).toMatch(/x\n\[The page goes on at offset 900\.]$/);
    expect((await use('web_fetch', { url, offset: 900 }, page)).output).toBe('the rest');
  });

  it('reports errors, and what is not text', async () => {
    expect((await use('web_fetch', { url }, { status: 404, body: 'Gone' })).output).toContain('HTTP 404');
    expect((await use('web_fetch', { url }, { type: 'image/png', body: 'x' })).output).toContain('not text');
  });
});
