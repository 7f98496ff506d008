import { WEBHOOKS } from '@gybe/service-kit';
import { mayCreateVnfcs } from '@gybe/lifecycle';
import {
  SCALE_TYPES,
  type ScaleType,
  vnfcInfoId,
  type VnfcResourceInfo,
  type VnfInstance,
  type VnfLcmOpOcc,
} from '@gybe/sol-models';
import type { AlertKind, AlertRow } from '@gybe/store';

/** What differs in name between the kinds of alert. */
export const KINDS = {
  heal: {
    ...WEBHOOKS.heal,
    functionType: 'auto_heal',
    setting: 'autoHeal',
  },
  scale: {
    ...WEBHOOKS.scale,
    functionType: 'auto_scale',
    setting: 'autoScale',
  },
  fault: { ...WEBHOOKS.fault, functionType: 'vnffm', setting: 'faultManagement' },
} as const satisfies Record<AlertKind, object>;

/** The `alertname` of the alerts that Gybe raises itself, for a fault on an instance's record. */
export const SERVER_FAULT_ALERT = 'GybeServerFault';
export const POD_FAULT_ALERT = 'GybePodFault';

const RECEIVER_TYPES = ['tacker', 'gybe'];

/**
 * The alerts that say no more than that a Pod is not Ready: Gybe's own, `KubePodNotReady` of the
 * Kubernetes mixin, and `KubernetesPodNotHealthy` of the Awesome Prometheus Alerts.
 */
const READINESS_ALERT = /PodNot(Ready|Healthy)$/;

/** The label `heal_if` settles whether an alert is about readiness, whatever its name. */
const HEAL_CONDITIONS = ['not_ready', 'always'];

const OTHER_SPELLING = {
  vnf_instance_id: 'vnfInstanceId',
  vnfc_info_id: 'vnfcInfoId',
  aspect_id: 'aspectId',
} as const;

export type HealIntent = { kind: 'heal' } & (
  | { instanceId: string; vnfcId: string }
  | { instanceId: string; pod: string; namespace?: string }
  | { instanceId?: undefined; pod: string; namespace: string }
  | { instanceId?: string; serverId: string }
  | { instanceId?: string; host: string }
);

export interface ScaleIntent {
  kind: 'scale';
  instanceId: string;
  aspectId: string;
  type: ScaleType;
}

export type Intent = HealIntent | ScaleIntent;

export interface Refusal {
  refusal: string;
  /** The alert is about another instance than the one that it names, which must not list it. */
  isForeign?: true;
}

type Labels = AlertRow['labels'];

type Labelled = Pick<AlertRow, 'kind' | 'labels'>;

/**
 * What an alert's labels ask for, or why they ask for nothing. A fault alert names its VNFCs as a
 * heal alert does, and is located as one, but never joins a queue.
 */
export function readIntent(alert: Labelled): Intent | Refusal {
  const { kind, labels } = alert;
  return checkRouting(alert) ?? (kind === 'scale' ? readScale(labels) : readHeal(labels));
}

/** Checks the labels that all kinds have. */
export function checkRouting({ kind, labels }: Labelled): Refusal | undefined {
  const { path, functionType } = KINDS[kind];
  if (!RECEIVER_TYPES.includes(labels.receiver_type ?? '')) {
    return wrongLabel(labels, 'receiver_type', RECEIVER_TYPES.join(' or '));
  }
  if (labels.function_type !== functionType) {
    return wrongLabel(labels, 'function_type', `${functionType} on ${path}`);
  }
  for (const [snake, camel] of Object.entries(OTHER_SPELLING)) {
    if (labels[snake] && labels[camel] && labels[snake] !== labels[camel]) {
      return { refusal: `The alert is ambiguous: labels '${snake}' and '${camel}' differ.` };
    }
  }
  return undefined;
}

/** In either spelling. As in Prometheus, an empty label is no label. */
export function idLabel(labels: Labels, name: keyof typeof OTHER_SPELLING): string | undefined {
  return labels[name] || labels[OTHER_SPELLING[name]] || undefined;
}

export function isAboutReadiness({ heal_if: condition, alertname = '' }: Labels): boolean {
  return condition ? condition === 'not_ready' : READINESS_ALERT.test(alertname);
}

export function switchedOff(kind: AlertKind): string {
  return `${KINDS[kind].path} is switched off by the setting ${KINDS[kind].setting}.`;
}

function readHeal(labels: Labels): HealIntent | Refusal {
  const instanceId = idLabel(labels, 'vnf_instance_id');
  const vnfcId = idLabel(labels, 'vnfc_info_id');
  const { pod, namespace, server_id: serverId, host } = labels;
  if (labels.heal_if && !HEAL_CONDITIONS.includes(labels.heal_if)) {
    return wrongLabel(labels, 'heal_if', HEAL_CONDITIONS.join(' or '));
  }
  // Ids win: `pod` is often the exporter's own, added by the scrape.
  if (instanceId && vnfcId) return { kind: 'heal', instanceId, vnfcId };
  if (serverId) return { kind: 'heal', instanceId, serverId };
  if (instanceId && pod) return { kind: 'heal', instanceId, pod, ...(namespace && { namespace }) };
  if (pod && namespace && !vnfcId) return { kind: 'heal', pod, namespace };
  // Only alone: a Pod's alert often has its host too, and asks for no more than that Pod.
  if (host && !pod && !vnfcId) return { kind: 'heal', instanceId, host };
  return {
    refusal:
      "A heal alert needs the labels 'vnf_instance_id' and 'vnfc_info_id', " +
      "or else 'namespace' and 'pod', or 'server_id', or 'host'.",
  };
}

function readScale(labels: Labels): ScaleIntent | Refusal {
  const instanceId = idLabel(labels, 'vnf_instance_id');
  const aspectId = idLabel(labels, 'aspect_id');
  const type = SCALE_TYPES.find((name) => name === labels.auto_scale_type);
  if (!instanceId) return { refusal: "A scale alert needs the label 'vnf_instance_id'." };
  if (!aspectId) return { refusal: "A scale alert needs the label 'aspect_id'." };
  if (!type) return wrongLabel(labels, 'auto_scale_type', SCALE_TYPES.join(' or '));
  return { kind: 'scale', instanceId, aspectId, type };
}

export function wrongLabel(labels: Labels, name: string, expected: string): Refusal {
  const actual = labels[name] ? `'${labels[name]}'` : 'missing';
  return { refusal: `Label '${name}' is ${actual}. It must be ${expected}.` };
}

/** The VNFCs that an alert names: those on a host, or else one, unless it is unknown or ambiguous. */
export type VnfcFinder = (intent: HealIntent) => VnfcResourceInfo[];

export function vnfcFinder(instance: VnfInstance | undefined): VnfcFinder {
  const byId = new Map<string, VnfcResourceInfo[]>();
  const byResource = new Map<string, VnfcResourceInfo[]>();
  const byHost = new Map<string, VnfcResourceInfo[]>();
  const add = (index: typeof byId, key: string, vnfc: VnfcResourceInfo) =>
    index.set(key, [...(index.get(key) ?? []), vnfc]);
  for (const vnfc of instance?.instantiatedVnfInfo?.vnfcResourceInfo ?? []) {
    add(byId, vnfcInfoId(vnfc), vnfc);
    add(byResource, vnfc.computeResource.resourceId, vnfc);
    if (vnfc.metadata.host) add(byHost, vnfc.metadata.host, vnfc);
  }
  return (intent) => {
    if ('vnfcId' in intent) return byId.get(intent.vnfcId) ?? [];
    if ('serverId' in intent) return byResource.get(intent.serverId) ?? [];
    if ('host' in intent) return byHost.get(intent.host) ?? [];
    return (byResource.get(intent.pod) ?? []).filter(
      ({ metadata }) => intent.namespace === undefined || metadata.namespace === intent.namespace,
    );
  };
}

export function describeVnfc(intent: HealIntent): string {
  if ('vnfcId' in intent) return `VNFC '${intent.vnfcId}'`;
  if ('serverId' in intent) return `server '${intent.serverId}'`;
  if ('host' in intent) return `VNFC on host '${intent.host}'`;
  return `Pod '${intent.namespace === undefined ? '' : `${intent.namespace}/`}${intent.pod}'`;
}

/**
 * Whether an alert that came at `arrivedAt` may be about a VNFC that this operation has made.
 * Such a VNFC enters the instance's record only when the operation ends.
 */
export function mayHaveMadeVnfc(operation: VnfLcmOpOcc, arrivedAt: number): boolean {
  return mayCreateVnfcs(operation) && Date.parse(operation.startTime) <= arrivedAt;
}
