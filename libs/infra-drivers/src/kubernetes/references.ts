import { posix } from 'node:path';
import { isJsonObject, type JsonObject } from '@gybe/sol-models';
import type {
  V1Container,
  V1EnvFromSource,
  V1EnvVar,
  V1KeyToPath,
  V1PodTemplateSpec,
  V1Volume,
  V1VolumeMount,
  V1VolumeProjection,
} from '@kubernetes/client-node';
import type { Reader } from './api/client.js';
import {
  byKey,
  keyOf,
  refOf,
  type ObjectRef,
  type Pod,
  type ResourceType,
} from './api/resources.js';
import type { ConfigChange } from './config.js';
import {
  CLAIMS,
  CLUSTER_ROLES,
  CONFIG_MAPS,
  definitionNameOf,
  DEFINITIONS,
  is,
  NAMESPACES,
  NETWORKS,
  PODS,
  PRIORITY_CLASSES,
  ROLES,
  RUNTIME_CLASSES,
  SECRETS,
  SERVICE_ACCOUNTS,
  SERVICES,
  STORAGE_CLASSES,
  traitsOf,
  VOLUMES,
} from './kinds.js';
import { fieldsOf } from './merge.js';
import type { Manifest } from './plan-data.js';
import { isLive } from './pods.js';
import { keysNamed } from './steps.js';

// This file finds the objects that an object refers to.

/** See https://github.com/k8snetworkplumbingwg/multus-cni/blob/master/docs/how-to-use.md */
const NETWORK_ANNOTATIONS = ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'];

/** This is a Pod, or a Pod template. */
type PodLike = Pick<V1PodTemplateSpec, 'spec'> & {
  metadata?: Partial<Record<'labels' | 'annotations', Record<string, string>>>;
};

interface Use {
  ref: ObjectRef;
  /** This says how its containers see it. They do not see a pull secret or a claim's object. */
  as?: 'variables' | 'files';
  /** `undefined` stands for every key, including those yet to be added. */
  keys?: string[];
  optional?: boolean;
}

interface Source {
  name?: string;
  optional?: boolean;
}

/** Finds the Pods that read what an update changes. */
export class ChangedConfig {
  private readonly changes: Map<string, ConfigChange>;

  constructor(changes: ConfigChange[]) {
    this.changes = byKey(changes);
  }

  /** Returns, for each change, the changed keys that these Pods read. */
  readBy(pods: PodLike[], namespace: string | undefined): Map<ConfigChange, Set<string>> {
    const found = new Map<ConfigChange, Set<string>>();
    for (const { ref, keys, as } of pods.flatMap((pod) => usesOf(pod, namespace))) {
      const change = this.changes.get(keyOf(ref));
      if (!change || !as) continue;
      const visible = [...change.keys.text, ...(as === 'files' ? change.keys.binary : [])];
      for (const key of visible.filter((each) => keys?.includes(each) ?? true)) {
        found.set(change, (found.get(change) ?? new Set<string>()).add(key));
      }
    }
    return found;
  }
}

/** Gives reasons such as "it reads key 'mtu' of ConfigMap upf". */
export function describeReads(reads: Map<ConfigChange, Set<string>>): string[] {
  return [...reads].map(([{ ref }, keys]) =>
    is(ref, NETWORKS)
      ? `it attaches to ${ref.kind} ${ref.name}`
      : `it reads ${keysNamed([...keys])} of ${ref.kind} ${ref.name}`,
  );
}

export function podTemplateOf(manifest: Manifest): PodLike | undefined {
  const path = traitsOf(manifest).pods?.template;
  const template = path?.reduce<unknown>((node, key) => fieldsOf(node).get(key), manifest);
  return isJsonObject(template) ? template : undefined;
}

/** Returns the objects without which this one does not work. */
export function needsOf({ ref, manifest }: { ref: ObjectRef; manifest: Manifest }): ObjectRef[] {
  const { namespace } = ref;
  const { roleRef, subjects } = manifest;
  const spec = manifest.spec ?? {};
  const named = (type: ResourceType, name: unknown, home?: unknown) =>
    typeof name === 'string' ? [refOf(type, { name, namespace: home as string | undefined })] : [];
  const pointedAt = (type: ResourceType, pointer: unknown) =>
    isJsonObject(pointer) ? named(type, pointer.name, pointer.namespace ?? namespace) : [];
  const template = podTemplateOf(manifest);
  const uses = template ? usesOf(template, namespace) : [];
  const role = isJsonObject(roleRef) ? roleRef : {};
  const claimSpecs = [
    spec,
    ...itemsOf<Manifest>(spec.volumeClaimTemplates).map((each) => each.spec),
  ];
  return [
    ...named(NAMESPACES, namespace),
    ...named(DEFINITIONS, definitionNameOf(ref)),
    ...uses.filter(({ optional }) => !optional).map((use) => use.ref),
    ...named(SERVICES, spec.serviceName, namespace),
    ...named(VOLUMES, spec.volumeName),
    ...itemsOf<JsonObject>(manifest.imagePullSecrets).flatMap((each) => pointedAt(SECRETS, each)),
    ...itemsOf<JsonObject>(spec.tls).flatMap(({ secretName }) =>
      named(SECRETS, secretName, namespace),
    ),
    ...claimSpecs.flatMap((each) => named(STORAGE_CLASSES, each?.storageClassName)),
    ...(role.kind === ROLES.kind
      ? named(ROLES, role.name, namespace)
      : named(CLUSTER_ROLES, role.name)),
    ...itemsOf<JsonObject>(subjects)
      .filter(({ kind }) => kind === SERVICE_ACCOUNTS.kind)
      .flatMap((subject) => pointedAt(SERVICE_ACCOUNTS, subject)),
    ...callersIn(manifest).flatMap((caller) =>
      pointedAt(SERVICES, fieldsOf(caller).get('service')),
    ),
  ];
}

/**
 * Returns the parts of an APIService, a webhook configuration or an Ingress that may name a
 * Service.
 */
function callersIn({ spec: stated, webhooks }: Manifest): unknown[] {
  const spec = stated ?? {};
  const paths = itemsOf<JsonObject>(spec.rules).flatMap(({ http }) =>
    itemsOf<JsonObject>(fieldsOf(http).get('paths')),
  );
  return [
    spec,
    spec.defaultBackend,
    ...paths.map(({ backend }) => backend),
    ...itemsOf<JsonObject>(webhooks).map(({ clientConfig }) => clientConfig),
  ];
}

/** A manifest may have `null`, or anything else, where a list belongs. */
export function itemsOf<T extends object>(list: unknown): T[] {
  return Array.isArray(list) ? (list.filter(isJsonObject) as T[]) : [];
}

/** Finds a live Pod, of any owner, that refers to the object. */
export async function findPodUsing(reader: Reader, ref: ObjectRef): Promise<Pod | undefined> {
  const pods = await reader.list<Pod>({ ...PODS, namespace: ref.namespace });
  const uses = (pod: Pod) =>
    usesOf(pod, ref.namespace).some((use) => keyOf(use.ref) === keyOf(ref));
  return pods.find((pod) => isLive(pod) && uses(pod));
}

function usesOf({ metadata, spec }: PodLike, namespace: string | undefined): Use[] {
  const use = (type: ResourceType, source: Source | undefined, how: Partial<Use> = {}): Use[] =>
    source?.name
      ? [{ ref: refOf(type, { name: source.name, namespace }), optional: source.optional, ...how }]
      : [];
  const global = (type: ResourceType, name?: string): Use[] =>
    name ? [{ ref: { ...type, name } }] : [];
  const containers = [spec?.initContainers, spec?.containers].flatMap(itemsOf<V1Container>);
  const variable = (type: ResourceType, source?: Source & { key?: string }) =>
    use(type, source, { as: 'variables', keys: source?.key ? [source.key] : undefined });
  const mount = (volume: V1Volume) => {
    const files = (type: ResourceType, source?: Source & { items?: V1KeyToPath[] }) => {
      const keys = keysSeen(itemsOf(source?.items), mountedSubPaths(volume, containers));
      return use(type, source, { as: 'files', keys });
    };
    const secret = volume.secret && {
      name: volume.secret.secretName,
      items: volume.secret.items,
      optional: volume.secret.optional,
    };
    return [
      { configMap: volume.configMap, secret },
      ...itemsOf<V1VolumeProjection>(volume.projected?.sources),
    ]
      .flatMap((source) => [
        ...files(CONFIG_MAPS, source.configMap),
        ...files(SECRETS, source.secret),
      ])
      .concat(use(CLAIMS, { name: volume.persistentVolumeClaim?.claimName }));
  };
  return [
    ...containers.flatMap(({ env, envFrom }) => [
      ...itemsOf<V1EnvVar>(env).flatMap(({ valueFrom }) => [
        ...variable(CONFIG_MAPS, valueFrom?.configMapKeyRef),
        ...variable(SECRETS, valueFrom?.secretKeyRef),
      ]),
      ...itemsOf<V1EnvFromSource>(envFrom).flatMap(({ configMapRef, secretRef }) => [
        ...variable(CONFIG_MAPS, configMapRef),
        ...variable(SECRETS, secretRef),
      ]),
    ]),
    ...itemsOf<V1Volume>(spec?.volumes).flatMap(mount),
    ...itemsOf<Source>(spec?.imagePullSecrets).flatMap((source) => use(SECRETS, source)),
    ...use(SERVICE_ACCOUNTS, { name: spec?.serviceAccountName }),
    ...global(PRIORITY_CLASSES, spec?.priorityClassName),
    ...global(RUNTIME_CLASSES, spec?.runtimeClassName),
    ...NETWORK_ANNOTATIONS.flatMap((key) => networksIn(metadata?.annotations?.[key])).map(
      ({ name, namespace: own }): Use => ({
        ref: refOf(NETWORKS, { name, namespace: own || namespace }),
        as: 'files',
      }),
    ),
  ];
}

/** The annotation is a JSON list, or else has the form `n3, other/n6@eth1`. */
function networksIn(annotation: unknown): { name: string; namespace?: string }[] {
  if (typeof annotation !== 'string') return [];
  try {
    return itemsOf(JSON.parse(annotation));
  } catch {
    return annotation.split(',').map((item) => {
      const [name = '', namespace] = item.replace(/@.*/s, '').trim().split('/').reverse();
      return { name, namespace };
    });
  }
}

/** Returns `undefined` unless every mount of the volume shows only a part of it. */
function mountedSubPaths({ name }: V1Volume, containers: V1Container[]): string[] | undefined {
  const paths = containers
    .flatMap(({ volumeMounts }) => itemsOf<V1VolumeMount>(volumeMounts))
    .filter((mount) => mount.name === name)
    .map(({ subPath }) => posix.join(subPath ?? '', '.'));
  return paths.length > 0 && !paths.includes('.') ? paths : undefined;
}

function keysSeen(items: V1KeyToPath[], subPaths?: string[]): string[] | undefined {
  if (items.length === 0) return subPaths;
  const isMounted = ({ path }: V1KeyToPath) =>
    subPaths?.some((subPath) => `${posix.normalize(path)}/`.startsWith(`${subPath}/`)) ?? true;
  return items.filter(isMounted).map(({ key }) => key);
}
