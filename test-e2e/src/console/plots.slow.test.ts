import { randomUUID } from 'node:crypto';
import type { Point } from '@gybe/sol-models';
import { eventually, startPeer, untilNoError, type HttpPeer } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { deploy, type Deployment } from '../testing/deployment.js';
import { OPERATIONS } from '../testing/nfvo.js';
import { breakSandbox, sandboxed } from './fleet.js';
import { shows, useChromium, type Tab } from './tab.js';

const MINUTE_MS = 60_000;

let gybe: Deployment;
let subscriber: HttpPeer;
const open = useChromium(() => gybe.nfvo.apiUrl);

beforeAll(async () => {
  subscriber = await startPeer(() => ({ status: 204 }));
  gybe = await deploy('serve', { GYBE_SANDBOX: true });
});
afterAll(() => Promise.all([gybe.stop(), subscriber.stop()]));

/** Opens a job that has had these values, every ten seconds. Only the database can backdate them. */
async function plotted(id: string, quantity: string, points: Point[]): Promise<Tab> {
  const isCount = quantity.startsWith('Byte');
  const performanceMetric = isCount ? `${quantity}VnfExtCp` : `${quantity}Vnf.${id}`;
  const request = {
    objectType: isCount ? 'VnfExtCp' : 'Vnf',
    objectInstanceIds: [id],
    callbackUri: subscriber.url,
    criteria: { performanceMetric: [performanceMetric], collectionPeriod: 10, reportingPeriod: 10 },
  };
  const { body: job } = await gybe.nfvo.must<{ id: string }>('POST', '/vnfpm/v2/pm_jobs', request, {
    Version: '2.1.0',
  });
  const series = JSON.stringify([{ objectInstanceId: id, performanceMetric, points }]);
  // SQLite takes one writer at a time.
  await untilNoError(() =>
    gybe.sql(`INSERT INTO pm_reports (id, jobId, position, readyAt, valueCount, series)
    VALUES ('${randomUUID()}', '${job.id}', 1, ${Date.now()}, ${points.length}, '${series}') RETURNING id`),
  );
  const tab = await open('measurements');
  await tab.page.evaluate(WATCH_LABELS);
  await tab.go(`measurements/${job.id}`);
  return tab;
}

/** A steady value, over these minutes of the past. */
function steady(value: number, from = 50, to = 10, now = Date.now()): Point[] {
  const length = Math.round(6 * (from - to)) + 1;
  return Array.from({ length }, (_, at) => [now - from * MINUTE_MS + at * 10_000, value]);
}

/** Keeps the labels that are now on the value axis, with where each begins. */
const WATCH_LABELS = `{
  const canvas = CanvasRenderingContext2D.prototype;
  const { fillText, clearRect } = canvas;
  canvas.clearRect = function (...area) { window.labels = []; clearRect.apply(this, area); };
  canvas.fillText = function (text, x, y) {
    if (this.textAlign === 'right') window.labels.push({ text, left: x - this.measureText(text).width });
    fillText.call(this, text, x, y);
  };
}`;

/** From where to where the first line's blue is drawn, in hundredths of the time axis. */
const STRETCHES = `{
  const canvas = document.querySelector('canvas');
  const { offsetLeft, offsetWidth } = document.querySelector('.u-over');
  const stretches = [];
  for (let x = 0; x < offsetWidth; x++) {
    const { data } = canvas.getContext('2d').getImageData(offsetLeft + x, 0, 1, canvas.height);
    if (!data.some((red, at) => at % 4 === 0 && data[at + 2] > red + 100)) continue;
    if (stretches.at(-1)?.[1] === x - 1) stretches.at(-1)[1] = x;
    else stretches.push([x, x]);
  }
  stretches.map((ends) => ends.map((x) => (100 * x) / offsetWidth));
}`;

test.each([
  ['VMemoryUsageMean', 0.00025, '0.025 %'],
  ['ByteIncoming', 10_000_000_000, '10 GB'],
])('%s of %d reads %s, on the axis and under the pointer', async (quantity, value, text) => {
  const { id } = await sandboxed(gybe.nfvo, 'measured');
  const tab = await plotted(id, quantity, steady(value));
  await shows(tab.main, `lately ${text}.`);
  await eventually(async () => {
    const labels = await tab.page.evaluate<{ text: string; left: number }[]>('window.labels ?? []');
    expect(labels.map((label) => label.text)).toContain(text);
    expect(labels.filter(({ left }) => left < 0)).toEqual([]);
  });
  await tab.main.locator('.u-over').hover();
  await shows(tab.main.locator('.u-legend'), text);
});

test('a series that stops for 70 s has a gap, and a week is drawn as a week', async () => {
  const { id } = await sandboxed(gybe.nfvo, 'interrupted');
  const now = Date.now();
  const points = [...steady(0.5, 50, 30, now), ...steady(0.5, 30 - 70 / 60, 10, now)];
  const tab = await plotted(id, 'VCpuUsageMean', points);
  await shows(tab.main, 'with 1 gap');
  const stretches = () => tab.page.evaluate<[number, number][]>(STRETCHES);
  const near = (hundredths: number) => expect.closeTo(hundredths, -1);
  await eventually(async () =>
    expect(await stretches()).toEqual([
      [near(17), near(50)],
      [near(52), near(83)],
    ]),
  );
  await tab.main.getByRole('link', { name: '1 week' }).click();
  await eventually(async () => expect(await stretches()).toEqual([[near(100), near(100)]]));
});

test('marks tell how their operations ended, and close ones do not cover each other', async () => {
  const { nfvo } = gybe;
  const { id } = await sandboxed(nfvo, 'eventful');
  const out = { type: 'SCALE_OUT', aspectId: 'web' };
  await nfvo.operate(id, 'scale', out);
  await breakSandbox(nfvo, id);
  const scale = await nfvo.operate(id, 'scale', out, 'FAILED_TEMP');
  await nfvo.must('POST', `${OPERATIONS}/${scale.id}/rollback`, {});
  await nfvo.settled(scale.id, 'ROLLED_BACK');
  const heal = await nfvo.operate(id, 'heal', {}, 'FAILED_TEMP');
  await nfvo.must('POST', `${OPERATIONS}/${heal.id}/fail`, {});

  const tab = await plotted(id, 'VCpuUsageMean', steady(0.5));
  const plot = tab.card('Mean CPU usage');
  const marks = plot.getByRole('link');
  await shows(plot, 'Heal: failed');
  expect(await marks.allInnerTexts()).toEqual(['Scale', 'Scale: rolled back', 'Heal: failed']);
  for (const tone of ['good', 'warn', 'bad']) {
    // A click is refused if another element lies over its target.
    await plot.locator(`a.${tone}`).click({ trial: true });
  }
  expect(await tab.violations()).toEqual([]);
});
