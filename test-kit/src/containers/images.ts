import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { chmod, copyFile, mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { run, scratchDir } from '@gybe/local-cluster';
import { unpackDebianPackage } from '../servers/sources.js';

/**
 * Debian's packages are unpacked, not installed: installing `containerd` would start a service,
 * and would remove Docker's own build of it.
 */
export const within = async (name: string, path: string) =>
  join(await unpackDebianPackage(name), path);

export const findBusybox = () => within('busybox-static', 'bin/busybox');

export interface Image {
  name: string;
  /** As in an OCI image's configuration: `Env`, `Entrypoint`, `Cmd`, `User`. */
  config: object;
  /** Adds to a root folder that has busybox. */
  fill?: (root: string) => Promise<unknown>;
}

/** Packs an image as `docker save` would, and gives it to the kubelet's containerd. */
export async function buildImage({ name, config, fill }: Image): Promise<void> {
  const scratch = scratchDir('image');
  const [dir, busybox] = [scratch.path, await findBusybox()];
  const root = join(dir, 'root');
  for (const folder of ['bin', 'etc', 'tmp']) await mkdir(join(root, folder), { recursive: true });
  await chmod(join(root, 'tmp'), 0o1777);
  await copyFile(busybox, join(root, 'bin/busybox'));
  for (const applet of (await run(busybox, ['--list'])).stdout.trim().split('\n')) {
    if (applet !== 'busybox') await symlink('busybox', join(root, 'bin', applet));
  }
  await fill?.(root);
  await run('tar', ['-C', root, '--mode=a+rX', '-cf', 'layer.tar', '.'], { cwd: dir });

  const digest = createHash('sha256');
  await pipeline(createReadStream(join(dir, 'layer.tar')), digest);
  const description = {
    os: 'linux',
    architecture: process.arch === 'x64' ? 'amd64' : process.arch,
    config,
    rootfs: { type: 'layers', diff_ids: [`sha256:${digest.digest('hex')}`] },
  };
  const manifest = [{ Config: 'config.json', RepoTags: [name], Layers: ['layer.tar'] }];
  await writeFile(join(dir, 'config.json'), JSON.stringify(description));
  await writeFile(join(dir, 'manifest.json'), JSON.stringify(manifest));
  await run('tar', ['-cf', 'image.tar', 'manifest.json', 'config.json', 'layer.tar'], { cwd: dir });
  await ctr('images', 'import', join(dir, 'image.tar'));
  await scratch.remove();
}

export async function ctr(...args: string[]): Promise<void> {
  await run(await within('containerd', 'usr/bin/ctr'), ['-n', 'k8s.io', ...args]);
}
