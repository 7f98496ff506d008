import type { OperationType, VnfPkgInfo } from '@gybe/sol-models';

/** Where SOL003's own name for an operation does not read well. */
const OPERATION_NAMES: Partial<Record<OperationType, string>> = {
  INSTANTIATE: 'Deploy',
  SCALE_TO_LEVEL: 'Scale',
  OPERATE: 'Start or stop',
  MODIFY_INFO: 'Modify',
  CHANGE_VNFPKG: 'Update',
  CHANGE_EXT_CONN: 'Change connectivity',
};

export function operationName(operation: OperationType): string {
  return OPERATION_NAMES[operation] ?? sentenceCase(operation);
}

/** The word on the button that starts such an operation. */
export function deedOf({
  operation,
  intent,
}: {
  operation: OperationType;
  intent?: string;
}): string {
  return intent ? sentenceCase(intent) : operationName(operation);
}

export function formatNumber(value: number): string {
  return value.toLocaleString('en');
}

/** "1 alarm", "2 alarms". */
export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** "ROLLED_BACK" becomes "Rolled back". */
export function sentenceCase(constant: string): string {
  return constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll('_', ' ');
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 10_000) return `${Math.round(ms / 100) / 10} s`;
  const seconds = Math.floor(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86_400)} days`;
}

/** Ids begin with their time, so it is their end that tells them apart. */
export function shortId(id: string): string {
  return id.length > 12 ? `…${id.slice(-12)}` : id;
}

export function nameOf({ id, vnfInstanceName }: { id: string; vnfInstanceName?: string }): string {
  return vnfInstanceName || shortId(id);
}

/** Many versions of a chart have the same software, and its users know it by the chart's. */
export function versionOf({ vnfProvider, vnfSoftwareVersion = '', vnfdVersion }: VnfPkgInfo) {
  const hasOwn = vnfProvider === 'Helm chart' && vnfdVersion && vnfdVersion !== vnfSoftwareVersion;
  return hasOwn ? `${vnfSoftwareVersion} (chart ${vnfdVersion})` : vnfSoftwareVersion;
}

export function packageName(info: VnfPkgInfo): string {
  return info.vnfProductName ? `${info.vnfProductName} ${versionOf(info)}` : shortId(info.id);
}

/** "VCpuUsageMeanVnf.<id>" becomes "Mean CPU usage", and "ByteIncomingVnfExtCp" "Incoming bytes". */
export function metricTitle(metric: string): string {
  const [, resource, statistic] = /^V(Cpu|Memory|Disk)Usage(Mean|Peak)/.exec(metric) ?? [];
  if (resource)
    return `${statistic ?? ''} ${resource === 'Cpu' ? 'CPU' : resource.toLowerCase()} usage`;
  const [, unit, direction] = /^(Byte|Packet)(Incoming|Outgoing)/.exec(metric) ?? [];
  return unit ? `${direction ?? ''} ${unit.toLowerCase()}s` : metric;
}
