import { isDeepStrictEqual } from 'node:util';
import { findEndpoint, instantiatedInfo, VnfClient, type PlanContext } from '@gybe/lifecycle';
import { CallFailure, type OutgoingHttp } from '@gybe/service-kit';
import {
  CONFIGURATION_INTERFACE,
  flavourOf,
  isJsonObject,
  messageOf,
  pickProperties,
  SECRET_NAME,
} from '@gybe/sol-models';
import { VNFCONFIG } from './send-configuration.js';

/** The rest of a diff is most needed when the function hangs. */
const PATIENCE_MS = 5000;

/**
 * Asks the function for its configuration, and names the properties that it does not have as they
 * were sent. `remark` is a comment for the diff, which says why it could not be asked.
 */
export async function readConfigurationDrift(
  http: OutgoingHttp,
  { before, openPackage }: PlanContext,
): Promise<{ findings: string[]; remark: string }> {
  const { instance, configurationWays } = before;
  const asked = pickProperties(instance.vnfConfigurableProperties, configurationWays?.api ?? []);
  if (Object.keys(asked).length === 0) return { findings: [], remark: '' };
  const { vnfd } = await openPackage(instance.vnfdId);
  const { interfaces } = flavourOf(vnfd, instantiatedInfo(before).flavourId);
  const endpoint = findEndpoint(instance, 'VNF', interfaces?.get(CONFIGURATION_INTERFACE));
  try {
    if (!endpoint) throw new Error('it has no address');
    const call = { path: '/configuration', signal: AbortSignal.timeout(PATIENCE_MS) };
    const reply = await new VnfClient(http, endpoint, VNFCONFIG).send(call);
    if (reply.status !== 200) throw CallFailure.ofReply(endpoint.url, reply);
    const data = isJsonObject(reply.body) && reply.body.vnfConfigurationData;
    if (!isJsonObject(data)) throw new Error('its answer has no vnfConfigurationData');
    const found = isJsonObject(data.vnfSpecificData) ? data.vnfSpecificData : {};
    const findings = Object.keys(asked)
      .filter((name) => !isKept(name, asked[name], found[name]))
      .map((name) => `The function's property ${name} is not as it was sent.`);
    return { findings, remark: '' };
  } catch (error) {
    const remark = `# The function's configuration was not compared: ${messageOf(error)}\n`;
    return { findings: [], remark };
  }
}

/** A function may add keys of its own, and need not give a secret back. */
function isKept(name: string, asked: unknown, found: unknown): boolean {
  if (SECRET_NAME.test(name)) return true;
  if (isJsonObject(asked)) {
    const own = isJsonObject(found) ? found : {};
    return Object.keys(asked).every((key) => isKept(key, asked[key], own[key]));
  }
  if (!Array.isArray(asked) || !Array.isArray(found)) return isDeepStrictEqual(asked, found);
  return asked.length === found.length && asked.every((item, at) => isKept('', item, found[at]));
}
