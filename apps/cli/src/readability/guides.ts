import { join } from 'node:path';
import { convert } from 'html-to-text';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { readText, writeDurably } from '@lemming/base/files.js';
import { messageOf, Refusal } from '@lemming/base/refusal.js';

export interface Guide {
  readonly name: string;
  readonly aliases: readonly string[];
  /** Its paths in Google's repository, newest first: guides there move from HTML to Markdown. */
  readonly paths: readonly string[];
}

/** A git host, so that the sandbox's default network reaches it. */
const SOURCE = 'https://raw.githubusercontent.com/google/styleguide/gh-pages';
const MAX_BYTES = 8 * 2 ** 20;
const TIME_LIMIT_MS = 30_000;

export const GUIDES: readonly Guide[] = [
  { name: 'cpp', aliases: ['c++'], paths: ['cppguide.md', 'cppguide.html'] },
  { name: 'csharp', aliases: ['c#'], paths: ['csharpguide.md', 'csharp-style.md'] },
  { name: 'go', aliases: ['golang'], paths: ['go/guide.md'] },
  { name: 'html', aliases: ['css'], paths: ['htmlcssguide.md', 'htmlcssguide.html'] },
  { name: 'java', aliases: [], paths: ['javaguide.md', 'javaguide.html'] },
  { name: 'javascript', aliases: ['js'], paths: ['jsguide.md', 'jsguide.html'] },
  { name: 'json', aliases: [], paths: ['jsoncguide.md', 'jsoncstyleguide.xml'] },
  { name: 'markdown', aliases: ['md', 'docguide'], paths: ['docguide/style.md'] },
  { name: 'objective-c', aliases: ['objc'], paths: ['objcguide.md'] },
  { name: 'python', aliases: ['py'], paths: ['pyguide.md'] },
  { name: 'r', aliases: [], paths: ['Rguide.md'] },
  { name: 'shell', aliases: ['bash', 'sh'], paths: ['shellguide.md'] },
  { name: 'typescript', aliases: ['ts'], paths: ['tsguide.md', 'tsguide.html'] },
  { name: 'vim', aliases: [], paths: ['vimscriptguide.md', 'vimscriptguide.xml'] },
];

export function guideNamed(language: string): Guide {
  const wanted = language.trim().toLowerCase();
  const guide = GUIDES.find(({ name, aliases }) => name === wanted || aliases.includes(wanted));
  if (guide) return guide;
  throw new Refusal(
    'not-found',
    `There is no guide for "${language}". \`lemming readability languages\` lists them.`,
  );
}

export function cachedGuide(home: string, guide: Guide): string | undefined {
  return readText(cacheFile(home, guide));
}

/** Fetches a guide as text and caches it. LEMMING_GUIDES_URL names a mirror. */
export async function fetchGuide(home: string, guide: Guide): Promise<string> {
  const source = (process.env.LEMMING_GUIDES_URL || SOURCE).replace(/\/$/, '');
  const text = await download(source, guide).catch((cause: unknown) => {
    const why = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
    const remedy = 'Check the network, or name a mirror in LEMMING_GUIDES_URL.';
    throw new Refusal(
      'unavailable',
      `Cannot fetch the ${guide.name} guide from ${source} (${why}). ${remedy}`,
      { cause },
    );
  });
  writeDurably(cacheFile(home, guide), text);
  return text;
}

async function download(source: string, { paths }: Guide): Promise<string> {
  // A sandbox has no network but its proxy, which Node's own fetch does not use.
  const dispatcher = new EnvHttpProxyAgent({ maxResponseSize: MAX_BYTES });
  try {
    for (const path of paths) {
      const response = await fetch(`${source}/${path}`, {
        dispatcher,
        signal: AbortSignal.timeout(TIME_LIMIT_MS),
      });
      const body = await response.text();
      if (response.status === 404) continue;
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const text = path.endsWith('.md') ? body : htmlAsMarkdown(body);
      if (text.trim()) return text;
    }
    throw new Error('it is not there');
  } finally {
    await dispatcher.destroy();
  }
}

/** Only headings and code are marked, which is what finding a section needs. */
function htmlAsMarkdown(html: string): string {
  const marked = (selector: string, prefix: string, suffix = '') => ({
    selector,
    format: 'marked',
    options: { prefix, suffix },
  });
  return convert(html, {
    wordwrap: false,
    formatters: {
      marked(element, walk, builder, { prefix, suffix }) {
        builder.openBlock({ leadingLineBreaks: 2, isPre: element.name === 'pre' });
        builder.addLiteral(prefix ?? '');
        walk(element.children, builder);
        builder.addLiteral(suffix ?? '');
        builder.closeBlock({ trailingLineBreaks: 2 });
      },
    },
    selectors: [
      { selector: 'a', options: { ignoreHref: true } },
      marked('pre', '```\n', '\n```'),
      ...[1, 2, 3, 4, 5].map((depth) => marked(`h${depth}`, `${'#'.repeat(depth)} `)),
    ],
  });
}

function cacheFile(home: string, guide: Guide): string {
  return join(home, 'guides', `${guide.name}.md`);
}
