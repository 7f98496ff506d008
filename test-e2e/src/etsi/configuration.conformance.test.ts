import { SANDBOX_VIM_TYPE } from '@gybe/sol-models';
import { expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { configurablePackage, startConfigurableFunction } from '../testing/configurable.js';
import { deploy } from '../testing/deployment.js';
import { extrasIn } from './examiner.js';
import { configurationOperations, schemaOf } from './standard.js';

test("every call that configures a function fits ETSI's file", async () => {
  const offered = new Map(configurationOperations().map((each) => [each.name, each]));
  const [PATCH, GET] = ['PATCH /vnfconfig/v1/configuration', 'GET /vnfconfig/v1/configuration'];
  const schema = schemaOf(offered.get(PATCH)?.requestBody) ?? {};
  const validate = new Ajv({ strict: false, validateSchema: false, logger: false }).compile(schema);
  const fits = (body: unknown) => validate(body) && extrasIn(body, [schema]).length === 0;
  expect([{}, { vnfConfigurationData: { mode: 'calm' } }].map(fits)).toEqual([false, false]);

  const vnf = await startConfigurableFunction();
  const gybe = await deploy('serve', { GYBE_SANDBOX: true });
  try {
    const { nfvo } = gybe;
    const properties = { mode: 'calm', limits: { a: 1 } };
    const zip = await configurablePackage({ properties, api: vnf.api });
    const id = await nfvo.create(await nfvo.onboard(zip));
    const vimConnectionInfo = { vim: { vimType: SANDBOX_VIM_TYPE, interfaceInfo: { startMs: 0 } } };
    await nfvo.operate(id, 'instantiate', { flavourId: 'default', vimConnectionInfo });
    const additionalConfigurableProperties = { mode: 'busy', limits: null };
    await nfvo.operate(id, 'modify', {
      vnfConfigurableProperties: { additionalConfigurableProperties },
    });
    await nfvo.get(`/gybe/v1/vnf_instances/${id}/diff`);
  } finally {
    await Promise.all([gybe.stop(), vnf.stop()]);
  }

  const called = vnf.requests.map(({ method, path }) => offered.get(`${method} ${path}`)?.name);
  expect(called).toEqual([PATCH, PATCH, GET]);
  const bodies = vnf.requests.slice(0, 2).map(({ body }): unknown => JSON.parse(body));
  expect(bodies.filter((body) => !fits(body))).toEqual([]);
});
