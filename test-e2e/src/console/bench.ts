/** Measures the console at 10,000 instances, for docs/reference/performance.md. Takes `serve` or `services`. */
import { availableParallelism, cpus, loadavg } from 'node:os';
import type { Page } from 'playwright-core';
import { deploy, MODES } from '../testing/deployment.js';
import { launchChromium } from './browser.js';
import { fillFleet, LARGE_FLEET } from './fleet.js';

const RUNS = 15;
/** What one tab on the fleet's page asks for, every two seconds. */
const POLLS = [
  'overview',
  'overview/groups?limit=8',
  'overview/instances?sort=standing',
  'overview/operations?limit=5',
];

const mode = MODES.find((one) => one === (process.argv[2] ?? 'serve'));
if (!mode) throw new Error(`The mode is one of ${MODES.join(', ')}.`);

async function report(what: string, measure: () => Promise<number>): Promise<void> {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(Math.round(await measure()));
  times.sort((a, b) => a - b);
  console.log(
    `${what.padEnd(24)}median ${times[RUNS >> 1] ?? 0} ms, worst ${times.at(-1) ?? 0} ms`,
  );
}

/** Runs `script` in the page, and gives its clock before that and on the frame that has `texts`. */
function untilShown(page: Page, texts: string[], script = '') {
  return page.evaluate<{ start: number; end: number }>(`(async () => {
    const main = () => document.querySelector('main');
    const start = performance.now();
    ${script};
    do await new Promise(requestAnimationFrame);
    while (!${JSON.stringify(texts)}.every((text) => main()?.textContent.includes(text)));
    return { start, end: performance.now() };
  })()`);
}

const browser = await launchChromium();
const gybe = await deploy(mode, { GYBE_SANDBOX: true });
try {
  await fillFleet(gybe);
  const url = `${gybe.nfvo.apiUrl}/console/`;
  await report('Open, with no cache', async () => {
    const fresh = await browser.newPage();
    await fresh.goto(url, { waitUntil: 'commit' });
    const { end } = await untilShown(fresh, ['site-4950', '1 degraded']);
    await fresh.close();
    return end;
  });

  const page = await browser.newPage();
  await page.goto(url);
  const visit =
    (query: string, ...texts: string[]) =>
    async () => {
      await untilShown(page, ['site-0150', 'vim-01'], "location.hash = '#/fleet'");
      const { start, end } = await untilShown(page, texts, `location.hash = '#/fleet?${query}'`);
      return end - start;
    };
  await report('Search', visit('search=e-7777', 'site-7777'));
  await report('Filter by condition', visit('condition=drifting', 'site-4800'));
  await report('Filter by VIM', visit('vim=vim-42', 'site-4201'));
  await report('Filter by label', visit('selector=rack=7', 'site-0017'));
  await report('Group by label', visit('group=rack', '800 healthy'));
  await report('The last page', visit(`offset=${LARGE_FLEET - 49}`, 'site-9960'));
  await page.close();

  await report('One round of polling', async () => {
    const start = performance.now();
    for (const path of POLLS) await gybe.nfvo.get(`/gybe/v1/${path}`);
    return performance.now() - start;
  });
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model ?? '?'}`;
  console.log(`\n${machine}, load ${loadavg()[0] ?? 0}, Chromium ${browser.version()}`);
} finally {
  await Promise.all([browser.close(), gybe.stop()]);
}
