import { randomUUID } from 'node:crypto';
import { applyMergePatch, type JsonObject } from '@gybe/sol-models';
import { startPeer, zipFiles, type PeerReply } from '@gybe/test-kit';
import { stringify } from 'yaml';

const TEMPLATE = `
apiVersion: v1
kind: ConfigMap
metadata: { name: web }
data:
  level: {{ .Values.log.level | quote }}
  login: {{ .Values.login | quote }}
  peers: {{ .Values.peers | toJson | quote }}
  other: {{ .Values.other | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: {{ .Values.replicaCount }}
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: app
          image: test.invalid/app:{{ .Values.tag }}
          envFrom: [{ configMapRef: { name: web } }]
`;

const SIDE_TEMPLATE = `
apiVersion: v1
kind: ConfigMap
metadata: { name: side }
data: { level: {{ .Values.log.level | quote }} }
`;

export const CHART_PATH = 'Files/web';
/** A second chart, with no VDU. */
export const SIDE_CHART_PATH = 'Files/side';

interface Declaration {
  /** Each of the function's own properties, with its default or `undefined`. */
  properties: JsonObject;
  /** The paths of chart values, by property. */
  values?: Record<string, string>;
  /** The `uri_components` of its `vnf_configuration` interface, or null to give it no address. */
  api?: object | null;
}

/** A package of one chart and one VDU, `web`, which scales by the aspect `web`. */
export function configurablePackage({ properties, values = {}, api }: Declaration) {
  const policy = (type: string, own: object, targets?: string[]) => ({
    [type]: { type: `tosca.policies.nfv.${type}`, properties: own, targets },
  });
  const declared = Object.entries(properties).map(([name, value]) => {
    const type = typeof value === 'object' ? 'map' : 'string';
    return [name, { type, required: false, default: value }] as const;
  });
  const one = { number_of_instances: 1 };
  const details = api ? { uri_components: api } : undefined;
  const vnfd = {
    tosca_definitions_version: 'tosca_simple_yaml_1_2',
    data_types: {
      Own: {
        derived_from: 'tosca.datatypes.nfv.VnfAdditionalConfigurableProperties',
        properties: Object.fromEntries(declared),
      },
      All: {
        derived_from: 'tosca.datatypes.nfv.VnfConfigurableProperties',
        properties: { additional_configurable_properties: { type: 'Own' } },
      },
    },
    node_types: {
      Web: {
        derived_from: 'tosca.nodes.nfv.VNF',
        properties: { configurable_properties: { type: 'All' } },
      },
    },
    topology_template: {
      substitution_mappings: { node_type: 'Web', properties: { flavour_id: 'default' } },
      node_templates: {
        VNF: {
          type: 'Web',
          metadata: Object.fromEntries(
            Object.entries(values).map(([name, path]) => [`gybe.value.${name}`, path]),
          ),
          properties: {
            descriptor_id: randomUUID(),
            descriptor_version: '1',
            provider: 'Gybe',
            product_name: 'Web',
            software_version: '1',
          },
        },
        web: {
          type: 'tosca.nodes.nfv.Vdu.Compute',
          properties: {
            name: 'web',
            vdu_profile: { min_number_of_instances: 1, max_number_of_instances: 3 },
          },
        },
      },
      policies: [
        policy('ScalingAspects', {
          aspects: { web: { name: 'web', max_scale_level: 2, step_deltas: ['one'] } },
        }),
        policy('VduInitialDelta', { initial_delta: one }, ['web']),
        policy('VduScalingAspectDeltas', { aspect: 'web', deltas: { one } }, ['web']),
        ...(api === undefined
          ? []
          : [policy('SupportedVnfInterface', { interface_name: 'vnf_configuration', details })]),
      ],
    },
  };
  return zipFiles({
    'TOSCA-Metadata/TOSCA.meta': 'Entry-Definitions: Definitions/vnfd.yaml\n',
    'Definitions/vnfd.yaml': stringify(vnfd),
    [`${CHART_PATH}/Chart.yaml`]: 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    [`${CHART_PATH}/values.yaml`]:
      'replicaCount: 1\ntag: a\nlog: { level: chart }\nlogin: none\npeers: {}\nother: none\n',
    [`${CHART_PATH}/templates/all.yaml`]: TEMPLATE,
    [`${SIDE_CHART_PATH}/Chart.yaml`]: 'apiVersion: v2\nname: side\nversion: 1.0.0\n',
    [`${SIDE_CHART_PATH}/templates/all.yaml`]: SIDE_TEMPLATE,
  });
}

/** A function's `/vnfconfig/v1`. It applies every patch, and then answers as `fault` says, if at all. */
export async function startConfigurableFunction() {
  const state: { data: JsonObject; fault?: (body: string) => PeerReply | undefined } = { data: {} };
  const peer = await startPeer(({ method, path, body }) => {
    if (path !== '/vnfconfig/v1/configuration') return { status: 404 };
    if (method === 'GET') {
      const vnfConfigurationData = { vnfSpecificData: { ...state.data, adminPassword: undefined } };
      return state.fault?.(body) ?? { status: 200, body: { vnfConfigurationData } };
    }
    const sent = JSON.parse(body) as { vnfConfigurationData: { vnfSpecificData: JsonObject } };
    state.data = applyMergePatch(state.data, sent.vnfConfigurationData.vnfSpecificData);
    return state.fault?.(body) ?? { status: 200, body: sent };
  });
  const { hostname: host, port } = new URL(peer.url);
  return Object.assign(state, peer, { api: { scheme: 'http', authority: { host, port: +port } } });
}
