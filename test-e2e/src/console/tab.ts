import { untilNoError } from '@gybe/test-kit';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { launchChromium } from './browser.js';

/** The console in one tab, as a person finds their way in it: by roles and words. */
export class Tab {
  /** Uncaught errors, breaches of the page's policy, and requests to any other server. */
  readonly mishaps: string[] = [];
  /** A test that signs in adds its provider. */
  readonly servers: string[];

  constructor(
    readonly page: Page,
    private readonly apiUrl: string,
  ) {
    this.servers = [apiUrl];
    page.on('pageerror', (error) => this.mishaps.push(String(error)));
    page.on('request', (request) => {
      if (!this.servers.some((url) => request.url().startsWith(`${url}/`)))
        this.mishaps.push(request.url());
    });
    page.on('console', (message) => {
      // Tests ask for refusals on purpose, and Chromium logs each.
      const isFault = message.type() === 'error' && !message.text().startsWith('Failed to load');
      if (isFault) this.mishaps.push(message.text());
    });
  }

  get main(): Locator {
    return this.page.getByRole('main');
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog');
  }

  async go(route: string): Promise<void> {
    await this.page.goto(`${this.apiUrl}/console/#/${route}`);
  }

  async signIn(token: string): Promise<void> {
    await this.page.getByLabel('Token').fill(token);
    await this.page.keyboard.press('Enter');
  }

  card(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  row(hasText: string): Locator {
    return this.main.getByRole('row').filter({ hasText });
  }

  button(name: string, within = this.main): Locator {
    return within.getByRole('button', { name, exact: true }).first();
  }

  /** Presses a button of the open dialog, and waits until that has closed. */
  async confirm(verb: string): Promise<void> {
    await this.button(verb, this.dialog).click();
    await this.dialog.waitFor({ state: 'hidden' });
  }

  /** What axe-core finds wrong with the page as it is now. */
  async violations(): Promise<string[]> {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate<axe.AxeResults>('axe.run()');
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }
}

/** Waits until an element shows all of these. */
export function shows(element: Locator, ...texts: (string | RegExp)[]): Promise<void> {
  return untilNoError(async () => {
    const shown = (await element.innerText()).replace(/\s+/g, ' ');
    for (const text of texts) expect(shown).toMatch(text);
  });
}

/** Runs Chromium around a file's tests. A test fails if a tab that it opened has had a mishap. */
export function useChromium(apiUrl: () => string) {
  let browser: Browser | undefined;
  const tabs: Tab[] = [];
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterEach(async () => {
    const closing = tabs.splice(0);
    await Promise.all(closing.map(({ page }) => page.close()));
    expect(closing.flatMap(({ mishaps }) => mishaps)).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async (route: string, options?: BrowserContextOptions): Promise<Tab> => {
    if (!browser) throw new Error('Chromium has not started.');
    const tab = new Tab(await browser.newPage(options), apiUrl());
    tabs.push(tab);
    await tab.go(route);
    return tab;
  };
}
