import type { Logger } from '@gybe/service-kit';
import { messageOf } from '@gybe/sol-models';
import type { Footprint } from '../driver.js';
import { kindOf } from '../kubernetes/api/resources.js';
import type { Claim, ModelView, ObjectName } from './collector.js';
import { keyOf, sortedMap, type Entries } from './entries.js';

export interface WatchedInstance {
  instanceId: string;
  footprint: Footprint;
  onChange: () => void;
  /** Is called whenever the instance's health may have changed. */
  onHealthChange?: () => void;
  /** Is called whenever the versions of the instance's objects may have changed. */
  onObjectsChange?: () => void;
}

/** Indexes the instances that use one VIM, and the workloads that they claim. */
export class InstanceIndex {
  private readonly byInstance = new Map<string, Set<WatchedInstance>>();
  private readonly claims = sortedMap<(Claim & { watched: WatchedInstance })[]>();
  /** This has every workload and object of the footprints, with the ids of their instances. */
  private readonly holders = new Map<string, string[]>();

  constructor(private readonly logger: Logger) {}

  get size(): number {
    return this.byInstance.size;
  }

  add(watched: WatchedInstance): void {
    const { instanceId, footprint } = watched;
    this.byInstance.set(instanceId, (this.byInstance.get(instanceId) ?? new Set()).add(watched));
    for (const { vduId, vnfcId, ...workload } of footprint.workloads) {
      const key = claimKey({ namespace: footprint.namespace, ...workload });
      const claim = { instanceId, vduId, vnfcId, releaseNames: footprint.releaseNames, watched };
      this.claims.set(key, [claim, ...(this.claims.get(key) ?? [])]);
    }
    for (const key of keysIn(footprint))
      this.holders.set(key, [instanceId, ...(this.holders.get(key) ?? [])]);
  }

  /** Returns false if it was removed already. */
  remove(watched: WatchedInstance): boolean {
    const { instanceId, footprint } = watched;
    const peers = this.byInstance.get(instanceId);
    if (!peers?.delete(watched)) return false;
    if (peers.size === 0) this.byInstance.delete(instanceId);
    for (const workload of footprint.workloads) {
      const key = claimKey({ namespace: footprint.namespace, ...workload });
      const others = this.claims.get(key)?.filter((claim) => claim.watched !== watched) ?? [];
      if (others.length > 0) this.claims.set(key, others);
      else this.claims.delete(key);
    }
    for (const key of keysIn(footprint)) {
      // An instance is listed twice while it changes its footprint, and one listing must stay.
      const ids = this.holders.get(key) ?? [];
      if (ids.length > 1) this.holders.set(key, ids.toSpliced(ids.indexOf(instanceId), 1));
      else this.holders.delete(key);
    }
    return true;
  }

  /** Returns the ids of the instances whose footprints have this workload or object. */
  holdersOf(object: ObjectName): readonly string[] {
    return this.holders.get(claimKey(object)) ?? [];
  }

  footprints(): Footprint[] {
    return [...this.byInstance.values()].flatMap((peers) => [...peers].map((t) => t.footprint));
  }

  /**
   * Returns a view of `entries` with the current claims. Later changes to the claims do not affect
   * it.
   */
  viewOf(entries: Entries): ModelView {
    const claims = this.claims.clone();
    return {
      get: (kind, id) => entries.get(keyOf(kind, id)),
      claimsOn: (workload) => claims.get(claimKey(workload)) ?? [],
    };
  }

  /** Calls `onChange` of the given instances, or by default of all. */
  notifyChanged(instanceIds?: Iterable<string>): void {
    this.call('onChange', instanceIds);
  }

  /** Calls `onHealthChange` of the given instances, or by default of all. */
  notifyHealthChanged(instanceIds?: Iterable<string>): void {
    this.call('onHealthChange', instanceIds);
  }

  /** Calls `onObjectsChange` of the given instances, or by default of all. */
  notifyObjectsChanged(instanceIds?: Iterable<string>): void {
    this.call('onObjectsChange', instanceIds);
  }

  private call(
    callback: 'onChange' | 'onHealthChange' | 'onObjectsChange',
    instanceIds: Iterable<string> = this.byInstance.keys(),
  ): void {
    const listeners = [...instanceIds].flatMap((id) => [...(this.byInstance.get(id) ?? [])]);
    for (const { instanceId, [callback]: listener } of listeners) {
      try {
        listener?.();
      } catch (error) {
        this.logger.error('Could not report a change', { instanceId, reason: messageOf(error) });
      }
    }
  }
}

function keysIn({ namespace, workloads, objects = [], compared = [] }: Footprint): string[] {
  const keys = [
    ...workloads.map((workload) => claimKey({ namespace, ...workload })),
    ...[...objects, ...compared].map((ref) => claimKey({ ...ref, kind: kindOf(ref) })),
  ];
  return [...new Set(keys)];
}

function claimKey({ kind, namespace = '', name }: ObjectName): string {
  return `${kind}/${namespace}/${name}`;
}
