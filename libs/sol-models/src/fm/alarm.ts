import { Optional, Type, type Static } from '@sinclair/typebox';
import { ResourceHandle } from '../lcm/resources.js';
import { Fields, OneOf, Time } from '../schema-parts.js';

export const PERCEIVED_SEVERITIES = [
  'CRITICAL',
  'MAJOR',
  'MINOR',
  'WARNING',
  'INDETERMINATE',
  'CLEARED',
] as const;

export const EVENT_TYPES = [
  'COMMUNICATIONS_ALARM',
  'PROCESSING_ERROR_ALARM',
  'ENVIRONMENTAL_ALARM',
  'QOS_ALARM',
  'EQUIPMENT_ALARM',
] as const;

/** The part of an alarm that describes the fault. */
export const Fault = Fields({
  perceivedSeverity: OneOf(PERCEIVED_SEVERITIES),
  eventType: OneOf(EVENT_TYPES),
  probableCause: Type.String(),
  faultType: Type.String(),
  faultDetails: Type.Array(Type.String()),
  vnfcInstanceIds: Optional(Type.Array(Type.String())),
  rootCauseFaultyResource: Optional(
    Fields({ faultyResource: ResourceHandle, faultyResourceType: OneOf(['COMPUTE']) }),
  ),
});
export type Fault = Static<typeof Fault>;

/** SOL003's Alarm, less its `_links`. */
export const Alarm = Fields({
  ...Fault.properties,
  id: Type.String(),
  /** The id of the VNF instance. */
  managedObjectId: Type.String(),
  eventTime: Time,
  alarmRaisedTime: Time,
  alarmChangedTime: Optional(Time),
  alarmClearedTime: Optional(Time),
  alarmAcknowledgedTime: Optional(Time),
  ackState: OneOf(['ACKNOWLEDGED', 'UNACKNOWLEDGED']),
  isRootCause: Type.Boolean(),
});
export type Alarm = Static<typeof Alarm>;

export const AlarmModifications = Fields({ ackState: Alarm.properties.ackState });

export function alarmPath(id: string): string {
  return `/vnffm/v1/alarms/${id}`;
}

/** With no `baseUrl`, the links are paths. */
export function linkedAlarm(alarm: Alarm, baseUrl = '') {
  return {
    ...alarm,
    _links: {
      self: { href: baseUrl + alarmPath(alarm.id) },
      objectInstance: { href: `${baseUrl}/vnflcm/v2/vnf_instances/${alarm.managedObjectId}` },
    },
  };
}
