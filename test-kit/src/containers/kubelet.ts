import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import {
  API_SERVICE_ADDRESS,
  findKubelet,
  KubeClient,
  run,
  scratchDir,
  startServer,
  type ClusterAccess,
} from '@gybe/local-cluster';
import { buildImage, ctr, findBusybox, within } from './images.js';

/** The image that the kubelet starts with. Among its commands are `sh`, `httpd`, `nc` and `wget`. */
export const BUSYBOX_IMAGE = 'localhost/busybox:1';

/** The image also serves as each Pod's sandbox, which must idle until it is told to stop. */
const IDLE = ['sh', '-c', 'trap "exit 0" TERM INT; sleep 2147483647 & wait'];

const NODE = 'kubelet';
/** Pods reach this machine here, and at the address of the Service `kubernetes`. */
export const NODE_ADDRESS = '10.244.0.1';
const BRIDGE = 'cni0';

const POD_NETWORK = {
  cniVersion: '1.0.0',
  name: 'pods',
  plugins: [
    {
      type: 'bridge',
      bridge: BRIDGE,
      // There are enough addresses that no Pod of a run gets one that another has had.
      ipam: {
        type: 'host-local',
        subnet: '10.244.0.0/16',
        gateway: NODE_ADDRESS,
        routes: [{ dst: `${API_SERVICE_ADDRESS}/32`, gw: NODE_ADDRESS }],
      },
    },
  ],
};

const KUBELET_CONFIG = {
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
  enableServer: false,
  healthzPort: 0,
  cgroupDriver: 'cgroupfs',
  failSwapOn: false,
  makeIPTablesUtilChains: false,
  resolvConf: '',
  volumePluginDir: '/var/lib/kubelet/flex',
  // A lower score takes CAP_SYS_RESOURCE, which root lacks in many sandboxes.
  oomScoreAdj: 0,
  // A collected image could not be pulled again, and a full machine must not evict a test's Pods.
  imageGCHighThresholdPercent: 100,
  evictionHard: { 'memory.available': '1Mi' },
  kubeAPIQPS: 500,
  kubeAPIBurst: 1000,
};

const containerdConfig = (plugins: string, networks: string) => `
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "${BUSYBOX_IMAGE}"
  restrict_oom_score_adj = true
  disable_apparmor = true
  cni = { bin_dir = "${plugins}", conf_dir = "${networks}" }
`;

export async function findNodePrograms() {
  return {
    kubelet: await findKubelet(),
    busybox: await findBusybox(),
    containerdBin: await within('containerd', 'usr/bin'),
    runcBin: await within('runc', 'usr/sbin'),
    networkPlugins: await within('containernetworking-plugins', 'usr/lib/cni'),
  };
}

/**
 * Gives `cluster` a node that runs containers, and resolves once it takes Pods. It changes the
 * network, the cgroups and `/var/lib`, and the containers outlive this process. So it rejects
 * outside the namespaces that `isolate.sh` makes, whose end removes all of that.
 */
export async function startKubelet(cluster: ClusterAccess): Promise<void> {
  if (!existsSync('/run/gybe-isolated')) {
    throw new Error('A kubelet would change this machine. Use: npm run test:containers');
  }
  const programs = await findNodePrograms();
  const dir = scratchDir('kubelet').path;
  const ip = (command: string) => run(programs.busybox, ['ip', ...command.split(' ')]);
  await ip(`link add ${BRIDGE} type bridge`);
  // A bridge would otherwise borrow a port's MAC address, and change it as Pods come and go.
  await ip(`link set ${BRIDGE} address 02:00:00:00:00:01`);
  await ip(`address add ${NODE_ADDRESS}/16 dev ${BRIDGE}`);
  await ip(`address add ${API_SERVICE_ADDRESS}/32 dev ${BRIDGE}`);
  await ip(`link set ${BRIDGE} up`);
  await startContainerd(dir, programs);

  const config = join(dir, 'kubelet.json');
  await writeFile(config, JSON.stringify(KUBELET_CONFIG));
  const args = [
    `--config=${config}`,
    `--kubeconfig=${cluster.kubeconfig}`,
    `--hostname-override=${NODE}`,
    `--node-ip=${NODE_ADDRESS}`,
  ];
  const kubelet = await startServer(programs.kubelet, args, { logFile: '/var/log/kubelet.log' });
  const kube = new KubeClient(cluster);
  await kubelet
    .ready(async () => {
      // Admission taints a new Node, and the taint goes once the Node is Ready.
      const { spec } = await kube.get(`/api/v1/nodes/${NODE}`);
      if (spec?.taints) throw new Error(`the Node has the taints ${JSON.stringify(spec.taints)}`);
    })
    .finally(() => kube.close());
}

async function startContainerd(
  dir: string,
  { containerdBin, runcBin, networkPlugins }: Awaited<ReturnType<typeof findNodePrograms>>,
): Promise<void> {
  const [networks, config] = [join(dir, 'networks'), join(dir, 'containerd.toml')];
  await mkdir(networks);
  await writeFile(join(networks, 'pods.conflist'), JSON.stringify(POD_NETWORK));
  await writeFile(config, containerdConfig(networkPlugins, networks));

  const containerd = await startServer(join(containerdBin, 'containerd'), ['--config', config], {
    logFile: '/var/log/containerd.log',
    env: { PATH: [containerdBin, runcBin, process.env.PATH].join(delimiter) },
  });
  await containerd.ready(() => ctr('version'));
  await buildImage({ name: BUSYBOX_IMAGE, config: { Env: ['PATH=/bin'], Cmd: IDLE } });
}
