import { hash } from 'node:crypto';
import { type DefaultTreeAdapterTypes, defaultTreeAdapter as tree, parse } from 'parse5';

/** For whatever is not a page: nothing in it may load or run. */
export const INERT = "default-src 'none'; frame-ancestors 'none'";

/** Lets a page use its own origin and its own inline scripts, and nothing else. */
export function pagePolicy(html: string): string {
  const hashes = new Set(
    inlineScripts(parse(html)).map((script) => `'sha256-${hash('sha256', script, 'base64')}'`),
  );
  return [
    INERT,
    ["script-src 'self'", ...hashes].join(' '),
    "style-src 'self'",
    "font-src 'self'",
    "img-src 'self' data: blob:",
    "connect-src 'self'",
    "manifest-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
  ].join('; ');
}

function inlineScripts(node: DefaultTreeAdapterTypes.Node): string[] {
  if (!('childNodes' in node)) return [];
  if (node.nodeName !== 'script') return node.childNodes.flatMap(inlineScripts);
  return node.childNodes.flatMap((child) => (tree.isTextNode(child) ? child.value : []));
}
