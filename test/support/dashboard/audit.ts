import axe from 'axe-core';
import type { Page } from 'playwright-core';

/** Serious and critical findings of axe, and a page that scrolls sideways. */
export async function flawsOf(page: Page): Promise<string[]> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  const width = await page.evaluate<number>('document.documentElement.scrollWidth');
  return [
    ...violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      ),
    ...(width > (page.viewportSize()?.width ?? 0) ? [`The page is ${width} px wide`] : []),
  ];
}
