export * from './cleanup.js';
export * from './control-plane.js';
export {
  API_SERVICE_ADDRESS,
  createCertificateAuthority,
  type ClusterAccess,
} from './credentials.js';
export { KubeClient, KubeError, type KubeObject } from './kube-client.js';
export type { Pod } from './pod-status.js';
export * from './programs.js';
export * from './server-process.js';
export * from './stand-in-node.js';
