import { quote } from 'shlex';
import { CACHE_FOLDER } from '@lemming/workspace/dependencies.js';
import { listFiles, readFile, type Source } from '../source.js';
import type { Toolchain } from './toolchain.js';

export const VENV = '.venv';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'requirements.txt', 'requirements-dev.txt'];
const SETTINGS = ['pytest.ini', 'conftest.py', 'setup.cfg', 'tox.ini'];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
/** With no manifest, tests further down are some other project's, such as an example's. */
const TOP_TEST_FILE = /^(tests?\/(.*\/)?|src\/)?(test_[^/]*|[^/]*_test)\.py$/;
const REQUIREMENTS =
  /^(requirements([-_](dev|tests?))?|(dev|tests?)[-_]requirements|requirements\/(base|dev|tests?)|tests?\/requirements)\.txt$/;
const TEST_GROUPS = ['test', 'tests', 'testing', 'dev'];
const PIP = `${VENV}/bin/python -m pip install --quiet --disable-pip-version-check`;

export const python: Toolchain = {
  name: 'python',
  lockfiles:
    /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm|Pipfile)\.lock|Pipfile|(requirements\/[^/]*|[^/]*(requirements|constraints)[^/]*)\.(txt|in))$/,

  async check(source) {
    const files = await listFiles(source);
    const pattern = [...MANIFESTS, ...SETTINGS].some((name) => files.has(name)) ? TEST_FILE : TOP_TEST_FILE;
    if (![...files.keys()].some((path) => pattern.test(path))) return undefined;
    const hasVenv =
      'folder' in source
        ? (await readFile(source, `${VENV}/pyvenv.cfg`)) !== undefined
        : await install(source);
    return `${hasVenv ? `${VENV}/bin/python` : 'python3'} -m pytest`;
  },

  async setup(source) {
    const command = await install(source);
    return command === undefined ? undefined : { command };
  },
};

async function install(source: Source): Promise<string | undefined> {
  const texts = await Promise.all(MANIFESTS.map((name) => readFile(source, name)));
  if (texts.every((text) => text === undefined)) return undefined;
  const [pyproject = ''] = texts;
  const files = await listFiles(source);
  // A new one each time, so that a dependency which was taken out is really gone.
  const venv = `python3 -m venv --clear ${VENV}`;
  if (files.has('uv.lock'))
    return withTool(
      'uv',
      `uv sync --quiet --locked --all-extras && uv pip install --quiet --python ${VENV} pytest`,
    );
  // Poetry always writes a lockfile, which would land as if the agent had made it.
  const unlock = files.has('poetry.lock') ? '' : ' && rm poetry.lock';
  if (files.has('poetry.lock') || /^\[tool\.poetry[.\]]/m.test(pyproject))
    return withTool(
      'poetry',
      `${venv} && VIRTUAL_ENV="$PWD/${VENV}" poetry install --no-interaction --all-extras && ${PIP} pytest${unlock}`,
    );

  const wanted = [...files.keys()]
    .filter((path) => REQUIREMENTS.test(path))
    .map((path) => `-r ${quote(path)}`);
  // Tests find a flat project with no dependencies as it is, and so need no network.
  const needsInstall =
    /dependencies|^\[project\.scripts/m.test(pyproject.replace(/^dependencies *= *\[\s*\]/m, '')) ||
    [...files.keys()].some((path) => path.startsWith('src/'));
  if (files.has('setup.py') || (/^\[project\]/m.test(pyproject) && needsInstall))
    wanted.push(`-e '.[${TEST_GROUPS.join()}]'`);
  const groups = dependencyGroups(pyproject).map((name) => `--group ${name}`);
  if (wanted.length + groups.length === 0) return undefined;
  const newerPip = groups.length > 0 ? [`${PIP} 'pip>=25.1'`] : [];
  return [venv, ...newerPip, [PIP, 'pytest', ...wanted, ...groups].join(' ')].join(' && ');
}

function dependencyGroups(pyproject: string): string[] {
  const table =
    pyproject.split(/^(?=\[)/m).find((section) => section.startsWith('[dependency-groups]')) ?? '';
  return TEST_GROUPS.filter((name) => new RegExp(`^${name} *=`, 'm').test(table));
}

/** The runner image has neither uv nor Poetry, so a missing one is installed where a fill keeps it. */
function withTool(tool: string, command: string): string {
  const home = `${CACHE_FOLDER}/${tool}`;
  const get = `python3 -m venv ${home} && ${home}/bin/pip install --quiet ${tool}`;
  return `(PATH="$PATH:$PWD/${home}/bin"; { command -v ${tool} || { ${get}; }; } && ${command})`;
}
