export {
  API_SERVICE_ADDRESS,
  createCertificateAuthority,
  findControlPlane,
  freePort,
  KubeClient,
  KubeError,
  startControlPlane,
  startNode,
  type ClusterAccess,
  type KubeObject,
  type Pod,
} from '@gybe/local-cluster';
export { buildImage } from './containers/images.js';
export { BUSYBOX_IMAGE, NODE_ADDRESS } from './containers/kubelet.js';
export * from './eventually.js';
export * from './files.js';
export * from './http-peer.js';
export * from './programs.js';
export * from './reply-schemas.js';
export * from './routes.js';
export { startBroker, type PrivateBroker } from './servers/broker.js';
export { startDatabase } from './servers/database.js';
export * from './servers/monitoring.js';
export * from './servers/registry.js';
export type { PrivateServer } from './servers/private-server.js';
export * from './shared-servers.js';
export * from './signing.js';
export * from './tcp-proxy.js';
