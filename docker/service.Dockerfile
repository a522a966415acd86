# The API and the worker. Agents never run in this image: see runner/Dockerfile.
FROM node:24-bookworm-slim AS packages
WORKDIR /opt/lemming
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund && npm cache clean --force

FROM packages AS runtime-packages
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM packages AS build
COPY . .
RUN npm run build

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates curl git git-lfs openssh-client socat \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/lemming
COPY --from=runtime-packages /opt/lemming/node_modules node_modules
COPY package.json ./
COPY docker docker
COPY libs/engine/hooks libs/engine/hooks
COPY test/examples/demo test/examples/demo
COPY --from=build /opt/lemming/dist dist
RUN ln -s /opt/lemming/dist/lemming.cjs /usr/local/bin/lemming

ENV LEMMING_HOME=/var/lib/lemming NODE_ENV=production
WORKDIR /projects
ENTRYPOINT ["sh", "/opt/lemming/docker/start-service"]
CMD ["serve", "--projects", "/projects", "--host", "0.0.0.0"]
