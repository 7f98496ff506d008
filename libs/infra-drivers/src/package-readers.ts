// These read a package's files as the drivers do, for a check that has no VIM and loads no driver.

export { readChart, type Chart } from './helm/program/chart-files.js';
export { parseRendered } from './helm/release/objects.js';
export { readManifests } from './kubernetes/manifests.js';
export { readNamespace } from './kubernetes/parameters.js';
export { readBaseHot } from './openstack/template/base-hot.js';
export { keyOfPath, mergeValues, readSetLine, withParameters } from './helm/values.js';
export { toYamlJson } from './kubernetes/api/transport.js';
export { redactEnds } from './redact.js';
