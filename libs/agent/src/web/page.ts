import { convert } from 'html-to-text';
import { oneLine } from '../clip.js';
import { download, type WebAccess } from './download.js';

const CLUTTER = [
  'script',
  'style',
  'noscript',
  'template',
  'svg',
  'img',
  'nav',
  'aside',
  'footer',
  'button',
  'select',
];

export async function readPage(access: WebAccess, address: string): Promise<string> {
  const url = /^[a-z][a-z\d+.-]*:\/\//i.test(address) ? address : `https://${address}`;
  const { status, type, text } = await download(access, url);
  const readable = type.includes('html') ? pageText(text) : text;
  if (status >= 300) throw new Error(`${url} gave HTTP ${status}. ${oneLine(readable, 300)}`);
  if (!/^text\/|json|xml|javascript|yaml/.test(type)) throw new Error(`${url} is ${type}, not text.`);
  return readable || 'The page has no text. It may need JavaScript; try another.';
}

function pageText(html: string): string {
  const text = convert(html, {
    wordwrap: false,
    baseElements: { selectors: [/<main[\s>]/i.test(html) ? 'main' : 'body'] },
    limits: { maxDepth: 200 },
    selectors: [
      ...CLUTTER.map((selector) => ({ selector, format: 'skip' })),
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
      { selector: 'a', options: { ignoreHref: true } },
      { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false } },
    ],
  });
  return text.replaceAll(/\n{3,}/g, '\n\n').trim();
}
