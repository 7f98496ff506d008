import { Optional, Type, type Static } from '@sinclair/typebox';
import { HealthStatus, type Finding } from './health.js';
import { Fields, OneOf, Time } from './schema-parts.js';

const facts = {
  kind: Type.String(),
  /** As the VIM's own tools give it. */
  name: Type.String(),
  namespace: Optional(Type.String()),
  vduId: Optional(Type.String()),
  /** `Missing` is for an object that the instance should have, and the VIM has not. */
  presence: Optional(OneOf(['Terminating', 'Missing'])),
  ready: Optional(Type.Integer()),
  desired: Optional(Type.Integer()),
  restarts: Optional(Type.Integer()),
  images: Optional(Type.Array(Type.String())),
  createdAt: Optional(Time),
  /** The node or hypervisor. Its states are left out if the credentials may not read it. */
  host: Optional(
    Fields({
      name: Type.String(),
      isReady: Optional(Type.Boolean()),
      isCordoned: Optional(Type.Boolean()),
    }),
  ),
};

export const InstanceObject = Fields({
  id: Type.String(),
  /** Its owner, which comes before it in the list. */
  parentId: Optional(Type.String()),
  ...facts,
  /** By this a heal names it. Only a Pod or server that is on record has one. */
  vnfcId: Optional(Type.String()),
  /** An object such as a ConfigMap has none, and nor has one that is on its way out. */
  health: Optional(HealthStatus),
});
export type InstanceObject = Static<typeof InstanceObject>;

export const ObjectEvent = Fields({
  objectId: Type.String(),
  isWarning: Type.Boolean(),
  reason: Type.String(),
  message: Type.String(),
  count: Type.Integer(),
  lastSeenAt: Time,
});
export type ObjectEvent = Static<typeof ObjectEvent>;

export const ObjectTree = Fields({
  /** If false, the objects are the VNFCs on record, and the VIM may have others by now. */
  isLive: Type.Boolean(),
  objects: Type.Array(InstanceObject),
  /** The latest first. */
  events: Type.Array(ObjectEvent),
  /** Each says what could not be read, or was left out. */
  notes: Type.Array(Type.String()),
});
export type ObjectTree = Static<typeof ObjectTree>;

/** An object as a driver finds it, before time and the instance's state have a say in its health. */
export interface FoundObject extends Omit<InstanceObject, 'parentId' | 'vnfcId' | 'health'> {
  finding?: Finding;
  /** A Pod that has ended says nothing of how its owner is now. */
  hasEnded?: boolean;
  children?: FoundObject[];
}

export type FoundTree = Pick<ObjectTree, 'events' | 'notes'> & { objects: FoundObject[] };
