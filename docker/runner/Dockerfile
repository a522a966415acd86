# The image that agents, hooks and checks run in. Lemming builds it on first use and adds its own programs.
FROM node:24-bookworm-slim

RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    build-essential ca-certificates curl git git-lfs jq procps ripgrep unzip \
    python-is-python3 python3 python3-dev python3-pip python3-pytest python3-venv \
  && rm -rf /var/lib/apt/lists/*

# Yarn 1 refuses a project that pins a later Yarn, so the wrapper hands those to Corepack.
COPY yarn /opt/tools/yarn
RUN npm install --global --force corepack@0.36.0 \
  && rm -f /usr/local/bin/pnpm /usr/local/bin/pnpx /usr/local/bin/yarn /usr/local/bin/yarnpkg \
  && npm install --global pnpm@10.34.11 \
  && npm install --global --prefix /opt/tools/yarn-classic yarn@1.22.22 \
  && install -m 755 /opt/tools/yarn /usr/local/bin/yarn \
  && npm cache clean --force \
  && pnpm --version && yarn --version

# The container is thrown away, so Debian's guard against installing outside a virtual environment protects nothing.
ENV PIP_BREAK_SYSTEM_PACKAGES=1 LANG=C.UTF-8

# uv installs from Python lockfiles. The rest is what the readability hook runs by default.
RUN pip install --no-cache-dir uv==0.14.0 ruff==0.17.8 pyrefly==1.5.3 \
  && npm install --global prettier@3.10.3 oxlint@1.100.0 \
  && npm cache clean --force

# Any of claude, codex, gemini, opencode and aider, with spaces between; or none.
ARG AGENTS="claude codex"
COPY install-agents /opt/tools/install-agents
RUN sh /opt/tools/install-agents $AGENTS
