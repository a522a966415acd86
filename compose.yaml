# `docker compose up` prints a login link. Settings and model keys go in .env: see docs/self-hosting.md.
name: lemming

x-service: &service
  build:
    context: .
    dockerfile: docker/service.Dockerfile
    network: ${LEMMING_BUILD_NETWORK:-default}
  init: true
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  extra_hosts: [host.docker.internal:host-gateway]
  logging: &logging
    driver: local

# What the API and the workers must agree on. A name with no value is taken from .env or the shell, if set there.
x-shared: &shared
  LEMMING_HOME: /var/lib/lemming
  LEMMING_SANDBOX: docker
  LEMMING_HOST_ALIAS: host.docker.internal
  LEMMING_IMAGE:
  LEMMING_AGENTS:
  LEMMING_MOUNTS:

# A check costs more CPU than an idle service does, so it is seldom, and no service's start waits for one.
x-checked: &checked
  interval: 15s
  timeout: 10s
  start_period: 60s

services:
  # Has the projects and the model keys, and no Docker socket.
  api:
    <<: *service
    ports: ['127.0.0.1:${LEMMING_PORT:-8999}:8999']
    env_file: [{ path: .env, required: false }]
    environment:
      <<: *shared
      LEMMING_SERVER_URL: http://127.0.0.1:${LEMMING_PORT:-8999}
      # The dot keeps the name from being tried in the network's search domains.
      LEMMING_TUNNEL_METRICS: ${LEMMING_TUNNEL_METRICS-http://tunnel.:20241}
      # The container finds these by itself, whatever .env holds for use outside compose.
      LEMMING_URL: ''
      REDIS_URL: ''
      LEMMING_WORKER_TOKEN: ''
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
      CLAUDE_CODE_OAUTH_TOKEN:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      GEMINI_API_KEY:
      GOOGLE_GEMINI_BASE_URL:
    volumes:
      - ${LEMMING_PROJECTS:-./projects}:/projects
      - api:/var/lib/lemming
      - secrets:/secrets:ro
    # It is root so that it can write in any user's project, and leave the files that user's.
    cap_drop: [ALL]
    cap_add: [CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID, SETUID]
    depends_on: [redis]
    healthcheck:
      <<: *checked
      test: [CMD, curl, -fsS, -o, /dev/null, 'http://127.0.0.1:8999/api/health']
    stop_grace_period: 1m

  # Has the Docker socket, and no project files. `--scale worker=N` starts more.
  worker:
    <<: *service
    command: [worker]
    scale: ${LEMMING_WORKERS:-1}
    environment:
      <<: *shared
      LEMMING_URL: http://api:8999
      LEMMING_HEALTH_PORT: 8998
      LEMMING_BUILD_NETWORK:
      LEMMING_CAPACITY:
      LEMMING_CPUS:
      LEMMING_MEMORY_MB:
      LEMMING_PROCESSES:
      LEMMING_CHECKPOINT_SECONDS:
      LEMMING_KEEP_DAYS:
    volumes:
      - type: bind
        source: ${LEMMING_DOCKER_SOCKET:-/var/run/docker.sock}
        target: /var/run/docker.sock
        bind: { create_host_path: false }
      - worker:/var/lib/lemming
      - secrets:/secrets:ro
    # Not on the API: the two then stop together, and `down` need not wait for running tasks to finish.
    depends_on: [redis]
    healthcheck:
      <<: *checked
      test: [CMD, curl, -fsS, -o, /dev/null, 'http://127.0.0.1:8998']
    # A worker that is stopped alone first finishes its jobs.
    stop_grace_period: 1h

  # Holds only the ids of waiting jobs, so it stores nothing. It makes the secrets, which the others wait for.
  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    security_opt: [no-new-privileges:true]
    logging: *logging
    command:
      - sh
      - -euc
      - |
        umask 077
        for name in worker-token redis-password; do
          [ -s /secrets/$$name ] && continue
          od -An -N32 -tx1 /dev/urandom | tr -d ' \n' > /secrets/new
          mv /secrets/new /secrets/$$name
        done
        exec setpriv --reuid 999 --regid 999 --clear-groups redis-server - <<END
        requirepass $$(cat /secrets/redis-password)
        save ""
        loglevel warning
        END
    attach: false
    volumes: [secrets:/secrets]
    tmpfs: [/data]
    healthcheck:
      <<: *checked
      test: REDISCLI_AUTH=$$(cat /secrets/redis-password) redis-cli ping | grep -q PONG

  # `--profile tunnel`. With TUNNEL_TOKEN it runs your named tunnel, and else a quick one.
  tunnel:
    profiles: [tunnel]
    image: cloudflare/cloudflared:2026.10.1
    restart: unless-stopped
    logging: *logging
    command: tunnel --no-autoupdate --metrics 0.0.0.0:20241 --url http://api:8999 ${TUNNEL_TOKEN:+run}
    environment:
      TUNNEL_TOKEN:

  # `--profile host-models`, for Linux: passes on to model servers that listen only on the host's loopback.
  host-models:
    <<: *service
    profiles: [host-models]
    network_mode: host
    user: nobody
    cap_drop: [ALL]
    entrypoint:
      - sh
      - -c
      - |
        for port in $$(echo "${LEMMING_HOST_PORTS:-1234,11434}" | tr , ' '); do
          socat "TCP4-LISTEN:$$port,bind=host.docker.internal,fork,reuseaddr" "TCP:127.0.0.1:$$port" &
        done
        wait

volumes:
  api:
  worker:
  secrets:
