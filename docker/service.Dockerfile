# The API and the worker. Agents never run in this image: see runner/Dockerfile.
FROM node:24-bookworm-slim AS runtime
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates curl git git-lfs openssh-client socat \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/lemming
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund && rm -rf /root/.npm

FROM runtime AS build
RUN npm install --no-save --ignore-scripts --no-audit --no-fund && rm -rf /root/.npm
# A dashboard that the clone has already built comes along, and is kept if its sources are unchanged.
COPY . .
RUN npm run build

FROM runtime
ENV LEMMING_HOME=/var/lib/lemming NODE_ENV=production
ENTRYPOINT ["sh", "/opt/lemming/docker/start-service"]
CMD ["serve", "--projects", "/projects", "--host", "0.0.0.0"]
WORKDIR /projects
COPY docker/lemming /usr/local/bin/
COPY docker /opt/lemming/docker
COPY libs/engine/hooks /opt/lemming/libs/engine/hooks
COPY test/examples/demo /opt/lemming/test/examples/demo
COPY --from=build /opt/lemming/dist /opt/lemming/dist
