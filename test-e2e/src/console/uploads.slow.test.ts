import { randomBytes, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { buildPackage, workload } from '../testing/cnf.js';
import { deploy, type Deployment } from '../testing/deployment.js';
import { PACKAGES } from '../testing/nfvo.js';
import { shows, useChromium, type Tab } from './tab.js';

const UPLOAD = '**/gybe/v1/vnf_packages';

let gybe: Deployment;
const open = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  gybe = await deploy('serve');
});
afterAll(() => gybe.stop());

const catalogue = () => gybe.nfvo.get<{ vnfdId?: string }[]>(PACKAGES);

async function choose(buffer: Buffer): Promise<Tab> {
  const tab = await open('packages');
  await tab.button('Upload').click();
  const file = { name: 'web.zip', mimeType: 'application/zip', buffer };
  await tab.dialog.getByLabel('Zip file').setInputFiles(file);
  return tab;
}

/** Starts an upload over a link so slow that it cannot end, until the function returned is called. */
async function startSlowly(tab: Tab) {
  const session = await tab.page.context().newCDPSession(tab.page);
  const limit = (uploadThroughput: number) =>
    session.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput,
    });
  await session.send('Network.enable');
  await limit(10_000);
  await Promise.all([tab.page.waitForRequest(UPLOAD), tab.page.keyboard.press('Enter')]);
  await shows(tab.dialog, 'Uploading');
  return () => limit(-1);
}

test('an upload that is stopped, or whose tab is closed, leaves nothing', async () => {
  const before = await catalogue();
  const tab = await choose(randomBytes(2 ** 21));
  await startSlowly(tab);
  await tab.button('Stop', tab.dialog).click();
  await shows(tab.dialog, 'The upload was stopped');
  await Promise.all([tab.page.waitForRequest(UPLOAD), tab.button('Upload', tab.dialog).click()]);
  await tab.page.close();
  expect(await catalogue()).toEqual(before);
});

test('Esc does not hide the refusal of an upload that is under way', async () => {
  const tab = await choose(randomBytes(2 ** 21));
  const speedUp = await startSlowly(tab);
  await tab.page.keyboard.press('Escape');
  await tab.page.keyboard.press('Escape');
  await speedUp();
  await shows(tab.dialog, 'web.zip was refused');
  await tab.page.keyboard.press('Escape');
  await tab.dialog.waitFor({ state: 'hidden' });
});

test('an upload whose reply is lost is reported as what it became', async () => {
  const vnfdId = randomUUID();
  const zip = await buildPackage([workload('Deployment', 'web')], 1, vnfdId);
  const before = await catalogue();
  const tab = await choose(zip);
  await tab.page.route(
    UPLOAD,
    async (route) => {
      // Chromium does not show a file's bytes to whoever intercepts them.
      await route.fetch({ postData: zip });
      expect(await catalogue()).toMatchObject([...before, { vnfdId }]);
      await route.abort();
    },
    { times: 1 },
  );
  await tab.button('Upload', tab.dialog).click();
  await shows(tab.dialog, 'is ready to use');
  expect(await catalogue()).toMatchObject([...before, { vnfdId }]);
});

test("other content under a package's id is refused, and not taken for that package", async () => {
  const vnfdId = randomUUID();
  await gybe.nfvo.onboard(await buildPackage([workload('Deployment', 'web')], 1, vnfdId));
  const tab = await choose(await buildPackage([workload('Deployment', 'web')], 2, vnfdId));
  await tab.button('Upload', tab.dialog).click();
  await shows(tab.dialog, 'web.zip was refused', `'${vnfdId}' is already that of`);
});
