import { lemmingHome } from '@lemming/base/home.js';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import { columns, print, remark } from '../output.js';
import { cachedGuide, fetchGuide, GUIDES, guideNamed } from './guides.js';
import { LANGUAGES } from './tools.js';

export { check } from './check.js';

export async function showGuide(language: string): Promise<void> {
  const guide = guideNamed(language);
  print(cachedGuide(lemmingHome(), guide) ?? (await fetchGuide(lemmingHome(), guide)));
}

export function listLanguages(): void {
  const rows = GUIDES.map((guide) => [
    guide.name,
    guide.aliases.join(', '),
    cachedGuide(lemmingHome(), guide) ? 'cached' : 'not fetched',
    LANGUAGES.find(({ guides }) => guides.includes(guide.name))
      ?.defaults.map(({ command }) => command)
      .filter((name, at, all) => all.indexOf(name) === at)
      .join(', ') ?? '',
  ]);
  print(...columns([['LANGUAGE', 'ALSO', 'GUIDE', 'DEFAULT CHECKS'], ...rows]));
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
