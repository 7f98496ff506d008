import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buildImage, helmProgram } from '@gybe/test-kit';
import { ROOT } from '../../testing/gybe-process.js';

export const GYBE_IMAGE = { repository: 'localhost/gybe', tag: '1', pullPolicy: 'Never' };

/**
 * Builds what the Dockerfile does, where no base image can be pulled: this machine's Node.js with
 * its libraries, Helm, and the built program, under the same user and variables.
 */
export function buildGybeImage(): Promise<void> {
  return buildImage({
    name: `${GYBE_IMAGE.repository}:${GYBE_IMAGE.tag}`,
    config: {
      User: '1000:1000',
      Env: ['PATH=/usr/local/bin:/bin', 'NODE_ENV=production'],
      Entrypoint: ['gybe'],
    },
    async fill(root) {
      const copy = (from: string, to = from) =>
        cp(from, join(root, to), {
          recursive: true,
          dereference: true,
          filter: (path) => !/\.map$|dist\/node_modules/.test(path),
        });
      // pnpm keeps the addon and its other dependencies beside the package.
      const addon = dirname(realpathSync(join(ROOT, 'dist/node_modules/libsql')));
      await copy(join(ROOT, 'dist'), '/opt/gybe/dist');
      await copy(addon, '/opt/gybe/node_modules');
      await copy(process.execPath, '/usr/local/bin/node');
      await copy(await helmProgram(3), '/usr/local/bin/helm');

      const linked = execFileSync('ldd', [process.execPath], { encoding: 'utf8' });
      const libraries = linked.match(/(?<=\s)\/\S+/g) ?? [];
      const rt = join(
        dirname(libraries.find((path) => path.includes('libc.so')) ?? ''),
        'librt.so.1',
      );
      for (const library of new Set([...libraries, rt])) await copy(library);

      const command = '#!/bin/sh\nexec node /opt/gybe/dist/gybe.mjs "$@"\n';
      await writeFile(join(root, 'usr/local/bin/gybe'), command, { mode: 0o755 });
      await mkdir(join(root, 'home/node'), { recursive: true });
      await writeFile(join(root, 'etc/passwd'), 'node:x:1000:1000::/home/node:/bin/sh\n');
    },
  });
}
