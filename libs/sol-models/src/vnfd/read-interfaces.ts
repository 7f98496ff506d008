import { isEndpointUrl, NAMESPACE_IN_HOST, urlOf } from '../lcm/vnf-endpoints.js';
import type { VnfInterface } from './model.js';
import { POLICIES } from './tosca/etsi-types.js';
import type { Template, Topology } from './tosca/topology.js';

/** Reads the `SupportedVnfInterface` policies, by `interface_name`. */
export function readInterfaces(topology: Topology): Map<string, VnfInterface> | undefined {
  const policies = topology.policiesOf(POLICIES.interfaces);
  if (policies.length === 0) return undefined;
  return new Map(
    policies.map((policy) => [
      policy.require('interface_name').text(),
      readInterface(policy, topology),
    ]),
  );
}

function readInterface(policy: Template, topology: Topology): VnfInterface {
  const details = policy.property('details');
  const uri = details?.get('uri_components');
  const authority = uri?.get('authority');
  const login = authority?.get('user_info');
  if (login) throw login.error("a login belongs in the instance's extensions.vnfEndpoints");
  const data = details?.get('interface_specific_data')?.values() ?? [];
  const read = {
    scheme: uri?.require('scheme').text() ?? 'https',
    host: authority?.get('host')?.text(),
    port: authority?.get('port')?.count(),
    path: (uri?.get('path')?.text() ?? '').replace(/^(?=[^/])/, '/'),
    cpdIds: topology.targetsOf(policy).map((target) => target.text()),
    data: Object.fromEntries(data.map((entry) => [entry.name, entry.text()])),
  };
  const host = read.host?.replaceAll(NAMESPACE_IN_HOST, 'namespace') ?? 'host';
  if (uri && !isEndpointUrl(urlOf(read, host))) {
    throw uri.error('uri_components must make an http or https URL');
  }
  return read;
}
