import { existsSync } from 'node:fs';
import { join } from 'node:path';

type Env = Readonly<Record<string, string | undefined>>;

const BASICS = /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|USER|LOGNAME|SHELL|TMPDIR)$/;
const PROXIES = /^(https?|all|no)_proxy$/i;
const CERTIFICATES =
  /^(NODE_EXTRA_CA_CERTS|(NIX_)?SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|GIT_SSL_CA(INFO|PATH)|PIP_CERT|CARGO_HTTP_CAINFO|npm_config_cafile)$/i;
const TOOLCHAINS =
  /^((JAVA|MAVEN|GRADLE|GEM|PNPM|ANDROID)_HOME|GO(ROOT|FLAGS|TOOLCHAIN|MODCACHE)|GEM_PATH|NVM_DIR|DOTNET_ROOT|DEVELOPER_DIR|SDKROOT|CC|CXX|(LD_LIBRARY|PKG_CONFIG)_PATH|(PYENV|RBENV|NODENV)_VERSION|RUSTUP_TOOLCHAIN|ASDF_DIR)$/;
/** Where agent CLIs find the user's login. */
const LOGINS =
  /^(HOME|XDG_(CONFIG|DATA|STATE|CACHE)_HOME|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS|CLAUDE_CONFIG_DIR|CODEX_HOME)$/;

/** Toolchains and their downloads, which tools look for under HOME. A job's HOME is empty, so these are named. */
const UNDER_HOME = {
  RUSTUP_HOME: '.rustup',
  CARGO_HOME: '.cargo',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  NODENV_ROOT: '.nodenv',
  VOLTA_HOME: '.volta',
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  MISE_CONFIG_DIR: '.config/mise',
  GRADLE_USER_HOME: '.gradle',
  GOPATH: 'go',
};

function pick(env: Env, ...allowed: RegExp[]): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).filter(
      (entry): entry is [string, string] =>
        entry[1] !== undefined && allowed.some((names) => names.test(entry[0])),
    ),
  );
}

/** What the supervisor itself needs to run git. */
export function supervisorEnv(env: Env): Record<string, string> {
  return pick(env, BASICS, /^(LD_LIBRARY_PATH|DEVELOPER_DIR)$/);
}

/** The part of the host's environment that a job sees. */
export function jobEnv(env: Env, hostLogin: boolean): Record<string, string> {
  const toolchains = Object.entries(UNDER_HOME).flatMap(([name, path]) => {
    const folder = env[name] ?? (env.HOME && join(env.HOME, path));
    return folder && existsSync(folder) ? [[name, folder] as const] : [];
  });
  return {
    ...Object.fromEntries(toolchains),
    ...pick(env, PROXIES, CERTIFICATES, TOOLCHAINS, ...(hostLogin ? [LOGINS] : [])),
  };
}

export function hasOwnProxy(env: Env): boolean {
  return Object.keys(pick(env, /^(https?|all)_proxy$/i)).length > 0;
}
