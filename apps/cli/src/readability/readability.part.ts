import { lemmingHome } from '@lemming/base/home.js';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import { columns, print, remark, show } from '../output.js';
import { cachedGuide, fetchGuide, GUIDES, guideNamed } from './guides.js';
import { outline, sectionsAbout } from './sections.js';
import { LANGUAGES } from './tools.js';

export { check } from './check.js';

export async function showGuide(
  language: string,
  part: { section?: string; outline?: boolean },
): Promise<void> {
  const guide = guideNamed(language);
  const whole = cachedGuide(lemmingHome(), guide) ?? (await fetchGuide(lemmingHome(), guide));
  const text = part.section === undefined ? whole : sectionsAbout(whole, part.section);
  print(...(part.outline ? outline(text) : [text.trimEnd()]));
}

export function listLanguages(options: { json?: boolean }): void {
  const items = GUIDES.map((guide) => {
    const tools = LANGUAGES.find(({ guides }) => guides.includes(guide.name))?.defaults ?? [];
    const checks = [...new Set(tools.map(({ command }) => command))];
    return {
      name: guide.name,
      aliases: guide.aliases,
      cached: Boolean(cachedGuide(lemmingHome(), guide)),
      checks,
    };
  });
  show({ items }, options, () =>
    columns([
      ['LANGUAGE', 'ALSO', 'GUIDE', 'DEFAULT CHECKS'],
      ...items.map(({ name, aliases, cached, checks }) => [
        name,
        aliases.join(', '),
        cached ? 'cached' : 'not fetched',
        checks.join(', '),
      ]),
    ]),
  );
}

export async function syncGuides(languages: readonly string[]): Promise<void> {
  const guides = languages.length > 0 ? languages.map(guideNamed) : GUIDES;
  const fetched = await Promise.all(
    guides.map(async (guide) => {
      try {
        await fetchGuide(lemmingHome(), guide);
        print(`Fetched ${guide.name}`);
        return true;
      } catch (error) {
        if (!isRefusal(error)) throw error;
        remark(error.message);
        return false;
      }
    }),
  );
  const failed = fetched.filter((ok) => !ok).length;
  if (failed > 0)
    throw new Refusal(
      'unavailable',
      `${failed} of ${guides.length} guides were not fetched. Their cached copies are kept.`,
    );
}
