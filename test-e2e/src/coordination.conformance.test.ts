import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { SANDBOX_VIM_TYPE } from '@gybe/sol-models';
import { eventually, testData } from '@gybe/test-kit';
import { expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { buildPackage, workload } from './testing/cnf.js';
import { CoordinatedFunction, coordinationPolicies } from './testing/coordinated-function.js';
import { deploy } from './testing/deployment.js';
import { OPERATIONS } from './testing/nfvo.js';

const INTERFACE = 'SOL002/VNFLCMCoordination/VNFLCMCoordination.yaml';
const REQUEST = 'SOL002/VNFLCMCoordination/definitions/SOL002VNFLCMCoordination_def.yaml';
const OPERATION = 'SOL003/VNFLifecycleManagement/definitions/SOL003VNFLifecycleManagement_def.yaml';
const GENERAL = ['SOL002', 'SOL003'].map((sol) => `${sol}/General_Definitions/${sol}_def.yaml`);

const fileOf = (path: string) => testData('schemas/openapi-3.7.1', path);
const read = (path: string): unknown =>
  parse(readFileSync(fileOf(path), 'utf8'), { uniqueKeys: false });

test("every call to a function, and its record, fits ETSI's files", async () => {
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  const idOf = (path: string) => pathToFileURL(fileOf(path)).href;
  for (const path of [REQUEST, OPERATION, ...GENERAL])
    ajv.addSchema(read(path) as object, idOf(path));
  const faultsOf = (path: string, pointer: string, value: unknown) =>
    ajv.validate(`${idOf(path)}#/definitions/${pointer}`, value) ? undefined : ajv.errorsText();

  const fn = await CoordinatedFunction.start();
  const gybe = await deploy('serve', { GYBE_SANDBOX: 'true' });
  try {
    const { nfvo } = gybe;
    const tasks = {
      instantiate: {
        flavourId: 'default',
        vimConnectionInfo: { vim: { vimType: SANDBOX_VIM_TYPE } },
      },
      scale: { type: 'SCALE_IN', aspectId: 'web' },
      heal: {},
      operate: { changeStateTo: 'STOPPED', stopType: 'GRACEFUL' },
    };
    const policies = coordinationPolicies(fn.url, [...Object.keys(tasks), 'modify_info']);
    const zip = await buildPackage([workload('Deployment', 'web')], 1, randomUUID(), { policies });
    const id = await nfvo.create(await nfvo.onboard(zip));
    await nfvo.operate(id, 'instantiate', tasks.instantiate);
    await nfvo.operate(id, 'scale', { ...tasks.scale, type: 'SCALE_OUT' });
    await nfvo.operate(id, 'scale', tasks.scale);
    await nfvo.operate(id, 'modify', { vnfInstanceName: 'renamed' });
    await nfvo.operate(id, 'heal', tasks.heal);
    fn.behave(id, { polls: Infinity, retryAfter: '0', rejections: 1 });
    const stop = await nfvo.begin(id, 'operate', tasks.operate);
    await eventually(() => fn.drainsOf(id).some(({ polls }) => polls > 0));
    await nfvo.handle(stop, 'cancel', 'FAILED_TEMP', { cancelMode: 'GRACEFUL' });

    const { paths } = read(INTERFACE) as { paths: Record<string, object> };
    const offered = Object.entries(paths).flatMap(([path, item]) =>
      ['post', 'get'].flatMap((verb) => (verb in item ? `${verb} /lcmcoord/v1${path}` : [])),
    );
    const called = fn.requests.map(
      ({ method, path }) =>
        `${method.toLowerCase()} ${path.replace(/[\w-]{36}/, '{coordinationId}')}`,
    );
    expect(new Set(called)).toEqual(new Set(offered));
    for (const { headers } of fn.requests) {
      expect(headers).toMatchObject({ version: '1.0.0', accept: 'application/json' });
    }
    const requests = fn.drainsOf(id).map(({ request }) => request);
    expect(new Set(requests.map(({ lcmOperationType }) => lcmOperationType)).size).toBe(5);
    expect(requests.flatMap((body) => faultsOf(REQUEST, 'LcmCoordRequest', body) ?? [])).toEqual(
      [],
    );
    expect(faultsOf(REQUEST, 'LcmCoordRequest', { ...requests[0], _links: {} })).toBeDefined();

    const shown = (Version: string) =>
      nfvo.must<Record<string, unknown>>('GET', `${OPERATIONS}/${stop}`, undefined, { Version });
    const [{ body: old }, { body: current }] = await Promise.all([shown('2.0.0'), shown('2.3.0')]);
    for (const field of ['lcmCoordinations', 'rejectedLcmCoordinations']) {
      expect(old).not.toHaveProperty(field);
      expect(current[field]).toHaveLength(1);
      expect(
        faultsOf(OPERATION, `VnfLcmOpOcc/properties/${field}`, current[field]),
      ).toBeUndefined();
    }
  } finally {
    await Promise.all([gybe.stop(), fn.stop()]);
  }
}, 120_000);
