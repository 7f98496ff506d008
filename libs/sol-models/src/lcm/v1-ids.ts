import type { VnfcResourceInfo } from './instance.js';
import type { AffectedVnfc } from './operation.js';

// A VNFC's id is that of its Pod or server. On v1 it outlives a heal that names the VNFC, so the
// replacement keeps the first id in its metadata. A heal of the whole VNF gives new ids there too.

type Identified = Pick<VnfcResourceInfo, 'id' | 'metadata'>;

export function v1IdOf({ id, metadata }: Identified): string {
  return metadata.v1_id ?? id;
}

/** Marks a VNFC, so that whatever replaces it has its id on v1. */
export function keepingV1Id(vnfc: VnfcResourceInfo): VnfcResourceInfo {
  return { ...vnfc, metadata: { ...vnfc.metadata, v1_id: v1IdOf(vnfc) } };
}

export function withoutV1Id(vnfc: VnfcResourceInfo): VnfcResourceInfo {
  const { v1_id, ...metadata } = vnfc.metadata;
  return { ...vnfc, metadata };
}

/** Gives each of `vnfcs` the v1 id that it had on record, or that of a marked VNFC which it replaces. */
export function withV1Ids(
  recorded: VnfcResourceInfo[],
  vnfcs: VnfcResourceInfo[],
): VnfcResourceInfo[] {
  if (recorded.every(({ metadata }) => metadata.v1_id === undefined)) return vnfcs;
  const before = new Map(recorded.map((vnfc) => [vnfc.id, vnfc]));
  const ids = new Set(vnfcs.map(({ id }) => id));
  const replaced = new Map<string, VnfcResourceInfo[]>();
  for (const vnfc of recorded) {
    if (vnfc.metadata.v1_id === undefined || ids.has(vnfc.id)) continue;
    replaced.set(placeOf(vnfc), [...(replaced.get(placeOf(vnfc)) ?? []), vnfc]);
  }
  return vnfcs.map((vnfc) => {
    const v1_id = (before.get(vnfc.id) ?? replaced.get(placeOf(vnfc))?.shift())?.metadata.v1_id;
    if (v1_id === undefined || ids.has(v1_id)) return withoutV1Id(vnfc);
    return { ...vnfc, metadata: { ...vnfc.metadata, v1_id } };
  });
}

/** A server has an index within its VDU. One Pod of a VDU is as good as another. */
function placeOf({ vduId, metadata }: VnfcResourceInfo): string {
  return JSON.stringify([vduId, metadata.vdu_idx]);
}

/** A VNFC that was replaced under its id is MODIFIED, where v2 has one REMOVED and one ADDED. */
export function affectedInV1(affected: AffectedVnfc[]): AffectedVnfc[] {
  const byId = new Map<string, AffectedVnfc>();
  for (const vnfc of affected) {
    const id = v1IdOf(vnfc);
    const removed = byId.get(id);
    byId.set(id, removed ? { ...removed, ...vnfc, id, changeType: 'MODIFIED' } : { ...vnfc, id });
  }
  return [...byId.values()];
}
