import { SANDBOX_VIM_TYPE, type OperationState, type VnfInstance } from '@gybe/sol-models';
import { eventually } from '@gybe/test-kit';
import { buildPackage, workload } from '../testing/cnf.js';
import type { Deployment } from '../testing/deployment.js';
import { INSTANCES, type Nfvo } from '../testing/nfvo.js';
import { label } from '../testing/rollouts.js';

export const LARGE_FLEET = 10_000;

/** An instance with two VNFCs of the VDU `web`, on a sandbox VIM that behaves as told. */
export async function sandboxed(
  nfvo: Nfvo,
  vnfInstanceName: string,
  behaviour: object = {},
  outcome?: OperationState,
) {
  const vnfdId = await nfvo.onboard(await buildPackage([workload('Deployment', 'web')], 2));
  const { id } = (await nfvo.must<VnfInstance>('POST', INSTANCES, { vnfdId, vnfInstanceName }))
    .body;
  const interfaceInfo = { endpoint: `sandbox://${id}`, ...behaviour };
  const vimConnectionInfo = { vim: { vimType: SANDBOX_VIM_TYPE, interfaceInfo, accessInfo: {} } };
  const request = { flavourId: 'default', vimConnectionInfo };
  const operation = await nfvo.operate(id, 'instantiate', request, outcome);
  return { id, operationId: operation.id };
}

/** From now on the sandbox of this instance can create no VNFC. */
export async function breakSandbox(nfvo: Nfvo, id: string): Promise<void> {
  const interfaceInfo = { faults: [{ class: 'permanent' }] };
  const vim = { vimType: SANDBOX_VIM_TYPE, interfaceInfo };
  await nfvo.operate(id, 'modify', { vimConnectionInfo: { vim } });
}

/**
 * Adds `site-0000` to `site-9999` to the database, as copies of one real instance with its
 * operation, its health and its VNFCs' locations. No conductor follows them. Each hundred is on a VIM
 * of its own, and of those one is drifting and one is Degraded. The label `rack` has ten values.
 * Gybe is restarted.
 */
export async function fillFleet(gybe: Deployment): Promise<void> {
  const { id, operationId } = await sandboxed(gybe.nfvo, 'original');
  await label(gybe.nfvo, id, { rack: 'original' });
  await eventually(async () =>
    (await gybe.sql(`SELECT id FROM health WHERE id = '${id}' AND state = 'Healthy'`)).at(0),
  );
  // SQLite takes one writer at a time.
  await gybe.stop();
  const digits = `(${[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `SELECT ${n} AS n`).join(' UNION ')})`;
  const numbers = `(SELECT CONCAT(a.n, b.n, c.n, d.n) AS n
    FROM ${digits} a, ${digits} b, ${digits} c, ${digits} d) numbers`;
  // These sort before any id that Gybe makes, as older ones do.
  const newId = "CONCAT('00000000-0000-7000-8000-00000000', n)";
  const name = "CONCAT('site-', n)";
  const renumbered = `REPLACE(REPLACE(document, '${id}', ${newId}), '${operationId}', ${newId})`;

  async function copy(table: string, where: string, changes: Record<string, string>) {
    const [original = {}] = await gybe.sql<object>(`SELECT * FROM ${table} WHERE ${where}`);
    const columns = Object.keys(original);
    const values = columns.map((column) => changes[column] ?? `\`${column}\``);
    await gybe.sql(`INSERT INTO ${table} (\`${columns.join('`, `')}\`)
      SELECT ${values.join()} FROM ${table}, ${numbers} WHERE ${where}`);
  }

  const document = `REPLACE(${renumbered}, 'original', ${name})`;
  await copy('instances', `id = '${id}'`, {
    id: newId,
    name,
    document,
    vimKey: 'NULL',
    registeredVimId: "CONCAT('vim-', SUBSTR(n, 1, 2))",
  });
  await copy('instance_labels', `ownerId = '${id}'`, { ownerId: newId, value: 'SUBSTR(n, 4, 1)' });
  await copy('health', `id = '${id}'`, {
    ...{ id: newId, vimKey: "''", reviewAt: 'NULL' },
    state: "CASE WHEN n LIKE '%50' THEN 'Degraded' ELSE 'Healthy' END",
  });
  await copy('operations', `id = '${operationId}'`, { id: newId, instanceId: newId, document });
  await copy('vnfc_locations', `instanceId = '${id}'`, {
    instanceId: newId,
    resourceId: "CONCAT(resourceId, '-', n)",
  });
  await gybe.sql(`INSERT INTO drifts (id, since, findings)
    SELECT id, ${Date.now()}, '["A replica is missing."]' FROM instances WHERE name LIKE 'site-%00'`);
  await Promise.all(gybe.processes.map((service) => service.start().ready()));
}
