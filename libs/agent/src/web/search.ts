import { parse } from 'node-html-parser';
import * as z from 'zod';
import { parseJson } from '@lemming/runners/reading/json.js';
import { oneLine } from '../clip.js';
import { type Download, download, type WebAccess } from './download.js';

interface Hit {
  readonly title: string;
  readonly url: string;
  readonly content?: string | null;
}

const searxngSchema = z.object({
  results: z.array(z.object({ title: z.string(), url: z.string(), content: z.string().nullish() })),
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
});

/** Says "No results" only when the search engine itself did. */
export async function searchWeb(access: WebAccess, q: string, searxng?: string): Promise<string> {
  const query = new URLSearchParams({ q }).toString();
  const hits = searxng
    ? searxngHits(
        await download(access, `${searxng.replace(/(\/search)?\/*$/, '')}/search?${query}&format=json`),
      )
    : duckDuckGoHits(await download(access, `https://html.duckduckgo.com/html/?${query}`));
  const shown = hits
    .slice(0, 5)
    .map(({ title, url, content }) => `${oneLine(title, 120)}\n${url}\n${oneLine(content ?? '', 300)}`);
  return shown.join('\n\n') || 'No results. Try other words.';
}

function blocked(why: string): Error {
  return new Error(`The search was blocked or throttled (${why}). This says nothing of what is on the web.`);
}

function duckDuckGoHits({ status, type, text }: Download): Hit[] {
  // Its test for robots comes with a 202, and sometimes with a 200.
  if (status !== 200)
    throw blocked(`HTTP ${status}${type.includes('html') ? '' : `: ${oneLine(text, 200)}`}`);
  const page = parse(text);
  const hits = page.querySelectorAll('.result:not(.result--ad)').flatMap((result): Hit[] => {
    const link = result.querySelector('a.result__a');
    const href = link?.getAttribute('href');
    const target = href ? URL.parse(href, 'https://duckduckgo.com') : null;
    if (!link || !target) return [];
    const content = result.querySelector('.result__snippet')?.text;
    return [{ title: link.text, url: target.searchParams.get('uddg') ?? target.href, content }];
  });
  if (hits.length > 0 || page.querySelector('.no-results')) return hits;
  throw blocked('DuckDuckGo sent a page that is not a list of results');
}

function searxngHits({ status, text }: Download): Hit[] {
  const answer = status === 200 ? parseJson(text, searxngSchema) : undefined;
  if (!answer) throw blocked(`SearXNG gave HTTP ${status} and no JSON; its search.formats must include json`);
  const down = answer.unresponsive_engines.map((engine) => engine.slice(0, 2).join(': '));
  if (answer.results.length === 0 && down.length > 0) throw blocked(oneLine(down.join(', '), 200));
  return answer.results;
}
