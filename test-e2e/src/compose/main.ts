/** Runs deploy/compose with three conductors, on the Docker engine of this Linux machine. */
import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { eventually, tempDir, untilNoError } from '@gybe/test-kit';
import { INSTANCES, Nfvo } from '../testing/nfvo.js';
import { PATIENCE, PersistentNfvo } from '../testing/persistent-nfvo.js';
import { afterActions, Load } from '../upgrade/load.js';
import { startClusterBehind } from './cluster.js';
import { createProject, docker, type Project } from './project.js';

const CONDUCTORS = 3;
const ACTIONS_BETWEEN_STEPS = 20;
const SERVICES = ['conductor', 'alert-plugin', 'api-server'];
const UP = ['up', '--wait', '--scale', `conductor=${CONDUCTORS}`];

async function signIn({ compose, url }: Project): Promise<PersistentNfvo> {
  const stranger = new Nfvo(url('API_PORT'), url('ALERT_PORT'));
  assert.equal((await stranger.send('GET', INSTANCES)).status, 401);
  assert.equal((await stranger.send('POST', '/alert/auto_healing', { alerts: [] })).status, 401);
  console.log('Both ports refuse a caller without a token.');
  const tokens = {
    api: await compose('exec', '-T', 'api-server', 'cat', '/secrets/gybe/admin-token'),
    alerts: await compose('exec', '-T', 'alertmanager', 'cat', '/secrets/alertmanager/token'),
  };
  return new PersistentNfvo(stranger.with(tokens));
}

async function checkImage({ compose, url }: Project): Promise<void> {
  assert.equal(await compose('exec', '-T', 'conductor', 'id', '-u'), '1000');
  assert.match(await compose('exec', '-T', 'conductor', 'helm', 'version'), /Version:"v\d/);
  assert.equal((await fetch(`${url('API_PORT')}/console/`)).status, 200);
  console.log('The image runs as user 1000, has Helm, and serves the console.');
}

async function askPrometheus<Data>({ url }: Project, path: string): Promise<Data> {
  const reply = await fetch(`${url('PROMETHEUS_PORT')}/api/v1/${path}`);
  return ((await reply.json()) as { data: Data }).data;
}

async function valuesOf(project: Project, query: string): Promise<number[]> {
  type Vector = { result: { value: [time: number, value: string] }[] };
  const { result } = await askPrometheus<Vector>(
    project,
    `query?query=${encodeURIComponent(query)}`,
  );
  return result.map(({ value }) => Number(value[1]));
}

async function checkMonitoring(project: Project, nfvo: PersistentNfvo): Promise<void> {
  await untilNoError(async () => {
    assert.deepEqual(await valuesOf(project, 'sum(up)'), [CONDUCTORS + 2]);
  }, PATIENCE);
  assert.match(JSON.stringify(await askPrometheus(project, 'rules')), /GybeServiceDown/);
  assert.match(JSON.stringify(await askPrometheus(project, 'alertmanagers')), /alertmanager:9093/);

  const labels = {
    alertname: 'Probe',
    receiver_type: 'gybe',
    function_type: 'auto_heal',
    vnf_instance_id: 'nobody',
  };
  await fetch(`${project.url('ALERTMANAGER_PORT')}/api/v2/alerts`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify([{ labels }]),
  });
  await eventually(async () => (await nfvo.alertsOf('nobody')).length === 1);
  console.log("Prometheus scrapes every service and has Gybe's rules. Alertmanager gets through.");
}

async function checkSpread(project: Project): Promise<void> {
  const query = 'sum by (instance) (gybe_operation_outcomes_total{job="gybe-conductor"}) > 0';
  await untilNoError(async () => {
    const shares = await valuesOf(project, query);
    assert.equal(shares.length, CONDUCTORS);
    console.log(`Operations ended by each conductor: ${shares.join(', ')}.`);
  }, PATIENCE);
}

async function loseTwoConductors({ containers }: Project, load: Load): Promise<void> {
  const [stopped = '', killed = ''] = await containers('conductor');
  await docker(['stop', stopped]);
  assert.equal(await docker(['inspect', '-f', '{{.State.ExitCode}}', stopped]), '0');
  await afterActions(load, ACTIONS_BETWEEN_STEPS);
  await docker(['kill', killed]);
  await afterActions(load, ACTIONS_BETWEEN_STEPS);
  console.log('One conductor was stopped and one killed, and the third carried on.');
}

/** The steps of docs/how-to/back-up-and-upgrade.md, with new containers of the same image. */
async function upgrade({ compose }: Project, load: Load): Promise<void> {
  await compose('run', '--rm', '-T', 'migrate');
  for (const service of SERVICES) {
    await compose('up', '--wait', '--no-deps', '--force-recreate', service);
  }
  await afterActions(load, ACTIONS_BETWEEN_STEPS);
  console.log('Each service was replaced in turn.');
}

async function checkWork(project: Project, nfvo: PersistentNfvo): Promise<void> {
  const { cluster, endpoint } = await startClusterBehind(await project.gateway());
  const load = new Load(nfvo, cluster, endpoint);
  await afterActions(load, 2 * ACTIONS_BETWEEN_STEPS);
  await checkSpread(project);
  await loseTwoConductors(project, load);
  await upgrade(project, load);
  assert.deepEqual(await load.finish(), []);
  console.log(`Of ${load.accepted} requests and alerts, none was lost or repeated.`);
}

/** The steps of docs/how-to/back-up-and-upgrade.md. */
async function checkRestore({ compose }: Project, nfvo: PersistentNfvo): Promise<void> {
  const instances = await nfvo.get<{ id: string }[]>(INSTANCES);
  const folder = tempDir();
  chmodSync(folder, 0o777);
  const gybe = (...args: string[]) =>
    compose('run', '--rm', '-T', '--volume', `${folder}:/backups`, 'migrate', ...args);
  await gybe('backup', '/backups/gybe.backup');

  await compose('stop', ...SERVICES);
  await gybe('restore', '--replace', '/backups/gybe.backup');
  await compose('down');
  await compose(...UP);

  assert.equal((await nfvo.get<{ isHeld: boolean }>('/gybe/v1/hold')).isHeld, true);
  assert.equal((await nfvo.get<unknown[]>(INSTANCES)).length, instances.length);
  await nfvo.must('POST', '/gybe/v1/hold/release');
  console.log('A restored dump starts on hold, in new containers with the same secrets.');
}

const project = await createProject();
try {
  console.log('Starting the containers.');
  await project.compose(...UP);
  const nfvo = await signIn(project);
  await checkImage(project);
  await checkMonitoring(project, nfvo);
  await checkWork(project, nfvo);
  await checkRestore(project, nfvo);
} catch (error) {
  console.error(await project.compose('logs', '--tail', '20'), '\n', error);
  process.exitCode = 1;
} finally {
  await project.remove();
}
// The control plane ends with this process.
process.exit();
