import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { installed } from '@lemming/base/install.js';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import type Docker from 'dockerode';
import { cacheEnv } from '../caches.js';
import { ignore } from '../settle.js';
import { AGENT_ID, CACHE, NODE, PROGRAMS, SCRATCH, WORKSPACE } from './container-spec.js';
import { createContainer, LABELS, labelsOf, putFiles } from './engine.js';

export const PROGRAMS_REPOSITORY = 'lemming-sandbox';

const LACKS = { 71: 'Node 20 or later', 72: 'git' } as Record<number, string | undefined>;

/**
 * A Node that is built as a shared library, as distributions' are, has no start-up snapshot and takes twice as long
 * to start. It gets one here, unless other V8 flags in an agent's NODE_OPTIONS would make it refuse that.
 */
const INSTALL_NODE = `
  snapshot=--snapshot-blob=${PROGRAMS}/node.blob
  echo 'require("v8").startupSnapshot.setDeserializeMainFunction(() =>
    require("module").createRequire(process.argv[1])(process.argv[1]))' > ${PROGRAMS}/snapshot.cjs
  node -e 'process.exit(+process.config.variables.node_use_node_snapshot)' &&
    node $snapshot --build-snapshot ${PROGRAMS}/snapshot.cjs &&
    NODE_OPTIONS=--max-old-space-size=999 node $snapshot ${PROGRAMS}/package.json || snapshot=
  printf '#!/bin/sh\\nexec node %s -- "$@"\\n' "$snapshot" > ${NODE}
  chmod 755 ${NODE}
`;

/**
 * A new volume takes its owner and mode from the image's folder. Root alone may write to the programs. /etc is open
 * so that the supervisor can replace the empty /etc/hosts, which the engine takes far longer to do. That gives an
 * agent nothing: it has the supervisor's user, and nobody else runs in its container.
 */
const INSTALL = `
  node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' || exit 71
  git --version || exit 72
  set -e
  rm -rf ${WORKSPACE}
  mkdir -p ${WORKSPACE} ${CACHE} ${SCRATCH} /usr/local/bin
  chown ${AGENT_ID}:${AGENT_ID} ${WORKSPACE}
  chmod 1777 ${CACHE} ${SCRATCH}
  chmod 777 /etc
  grep -q '^[^:]*:[^:]*:${AGENT_ID}:' /etc/passwd || echo 'agent:x:${AGENT_ID}:${AGENT_ID}::/tmp:/bin/sh' >> /etc/passwd
  ln -sf ${PROGRAMS}/dist/lemming.cjs /usr/local/bin/lemming
  ${INSTALL_NODE}
  ${NODE} ${PROGRAMS}/dist/warm-caches.cjs
`;

/**
 * A base image with one thin layer on top: our programs, and code caches made by that image's own Node.
 * The files travel through the engine, so it need not see our disk.
 */
export class ProgramsImage {
  readonly tag: string;
  private readonly files = new Map<string, Buffer>();
  private readonly env: string[];

  constructor(
    private readonly base: Docker.ImageInspectInfo,
    private readonly baseName: string,
  ) {
    const programs = ['dist', 'dist/parts'].flatMap((folder) =>
      readdirSync(installed(folder))
        .filter((file) => file.endsWith('.cjs'))
        .map((file) => `${folder}/${file}`),
    );
    for (const path of ['package.json', ...programs.sort()])
      this.files.set(`${PROGRAMS}/${path}`, readFileSync(installed(path)));
    const path = (base.Config?.Env ?? []).find((entry) => entry.startsWith('PATH='))?.slice('PATH='.length);
    this.env = Object.entries({
      ...cacheEnv(CACHE),
      PYTHONUSERBASE: `${CACHE}/python`,
      // Last, so that nothing an agent puts there can stand in for the next supervisor's node or git.
      PATH: `${path ?? '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'}:${CACHE}/python/bin`,
      LEMMING_IN_CONTAINER: '1',
    }).map((entry) => entry.join('='));
    const hash = createHash('sha256').update([base.Id, INSTALL, ...this.env].join('\0'));
    for (const [name, content] of this.files) hash.update(`\0${name}\0`).update(content);
    this.tag = `${PROGRAMS_REPOSITORY}:${hash.digest('hex').slice(0, 16)}`;
  }

  async build(docker: Docker, helper: { name: string; install: string }): Promise<void> {
    const body: Docker.ContainerCreateOptions = {
      Image: this.base.Id,
      Entrypoint: ['/bin/sh', '-c'],
      Cmd: [INSTALL],
      Env: this.env,
      User: '0:0',
      WorkingDir: '/',
      Tty: true,
      Labels: labelsOf(helper.install),
      HostConfig: { NetworkMode: 'none' },
    };
    const container = await createContainer(docker, helper.name, body);
    try {
      await putFiles(container, this.files);
      await container.start().catch((error: unknown) => {
        throw /\/bin\/sh/.test(messageOf(error)) ? this.lacks('/bin/sh') : error;
      });
      const { StatusCode: code } = (await container.wait()) as { StatusCode: number };
      const missing = LACKS[code];
      if (missing) throw this.lacks(missing);
      if (code !== 0) {
        const log = await container.logs({ stdout: true, tail: 3 }).catch(ignore);
        throw new Refusal(
          'unavailable',
          `Lemming's programs do not run in the image ${this.baseName}: ${String(log).replace(/\s+/g, ' ').trim()}`,
        );
      }
      const [repo, tag] = this.tag.split(':');
      const labels = `LABEL ${LABELS.programs}=${helper.install} ${LABELS.install}=""`;
      await container.commit({ repo, tag, changes: [labels] });
    } finally {
      await container.remove({ force: true, v: true }).catch(ignore);
    }
  }

  private lacks(what: string): Refusal {
    return new Refusal(
      'unavailable',
      `The image ${this.baseName} lacks ${what}. A runner image needs a shell, git and Node 20 or later: add it, or unset the "image" setting.`,
    );
  }
}
