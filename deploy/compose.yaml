# A fleet on one machine, with the chart's NATS users and S3 identities:
#
#   deploy/make-env.sh
#   docker compose -f deploy/compose.yaml up --build
name: baleen

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *confined
  build: ..
  mem_limit: 1g
  depends_on: [nats]

# Set these in .env where the network has no other way out. See docs/proxy.md.
x-proxy: &proxy
  BALEEN_PROXY: ${BALEEN_PROXY:-}
  BALEEN_PROXY_USER: ${BALEEN_PROXY_USER:-}
  BALEEN_PROXY_PASSWORD: ${BALEEN_PROXY_PASSWORD:-}
  BALEEN_NO_PROXY: ${BALEEN_NO_PROXY:-}
  BALEEN_PROXY_SEND_NAMES: ${BALEEN_PROXY_SEND_NAMES:-false}

services:
  frontier:
    <<: *service
    entrypoint: [frontier]
    environment:
      <<: *proxy
      GOMEMLIMIT: 800MiB
      BALEEN_LISTEN: 0.0.0.0:8787
      BALEEN_API_TOKEN: ${BALEEN_API_TOKEN:?run deploy/make-env.sh}
      BALEEN_VIEWER_TOKEN: ${BALEEN_VIEWER_TOKEN:?run deploy/make-env.sh}
      BALEEN_SEAL_KEY: ${BALEEN_SEAL_KEY:?run deploy/make-env.sh}
      BALEEN_NATS_URL: nats://nats:4222
      BALEEN_NATS_USER: frontier
      BALEEN_NATS_PASSWORD: ${NATS_FRONTIER_PASSWORD:?run deploy/make-env.sh}
      BALEEN_S3_ENDPOINT: http://seaweedfs:8333
      AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?run deploy/make-env.sh}
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run deploy/make-env.sh}
    ports: ["127.0.0.1:8787:8787"]
    networks: [frontier-bus, store]
    stop_grace_period: 40s
    depends_on:
      nats: {condition: service_started}
      seaweedfs: {condition: service_healthy}

  worker:
    <<: *service
    entrypoint: [worker]
    mem_limit: 4g  # with its converter processes
    environment: &worker-environment
      <<: *proxy
      GOMEMLIMIT: 1600MiB
      BALEEN_SEAL_KEY: ${BALEEN_SEAL_KEY:?run deploy/make-env.sh}
      BALEEN_NATS_URL: nats://nats:4222
      BALEEN_NATS_USER: worker
      BALEEN_NATS_PASSWORD: ${NATS_WORKER_PASSWORD:?run deploy/make-env.sh}
      BALEEN_OWN_SERVICES: frontier:8787,seaweedfs:8333
    networks: [worker-bus, web]
    stop_grace_period: 35s
    deploy: {replicas: 2}

  # A worker with a browser. It starts with --profile browser.
  renderer:
    <<: *service
    profiles: [browser]
    build: {context: .., target: browser}
    entrypoint: [tini, --, worker]
    environment:
      <<: *worker-environment
      BALEEN_RENDER_ONLY: "true"
      BALEEN_BROWSER_SLOTS: 2
    # Docker's own profile forbids the user namespaces that Chromium's sandbox is made of.
    security_opt: ["no-new-privileges:true", "seccomp=${RENDERER_SECCOMP:-unconfined}"]
    mem_limit: 7g
    networks: [worker-bus, web]
    stop_grace_period: 35s

  scanpool:
    <<: *service
    entrypoint: [scanpool]
    environment:
      GOMEMLIMIT: 256MiB
      BALEEN_NATS_URL: nats://nats:4222
      BALEEN_NATS_USER: scanpool
      BALEEN_NATS_PASSWORD: ${NATS_SCANPOOL_PASSWORD:?run deploy/make-env.sh}
      BALEEN_SCANNER_PROCESSES: 2
    networks: [scanpool-bus]
    stop_grace_period: 60s

  nats:
    <<: *confined
    image: nats:2.15.3-alpine
    user: "65532:65532"
    entrypoint: [nats-server, --config, /etc/nats/users.conf, --jetstream, --store_dir, /tmp/nats]
    environment:
      FRONTIER_PASSWORD: "'${NATS_FRONTIER_PASSWORD:?run deploy/make-env.sh}'"
      WORKER_PASSWORD: "'${NATS_WORKER_PASSWORD:?run deploy/make-env.sh}'"
      SCANPOOL_PASSWORD: "'${NATS_SCANPOOL_PASSWORD:?run deploy/make-env.sh}'"
    volumes: ["../charts/baleen/files/nats-users.conf:/etc/nats/users.conf:ro"]
    networks: [frontier-bus, worker-bus, scanpool-bus]

  seaweedfs:
    <<: *confined
    image: chrislusf/seaweedfs:4.18
    # The image's own user, who owns /data.
    user: "1000:1000"
    entrypoint: [sh, /etc/store/start-seaweedfs.sh, -dir=/data, -s3.ip.bind=0.0.0.0]
    environment:
      FRONTIER_ACCESS_KEY: ${S3_ACCESS_KEY:?run deploy/make-env.sh}
      FRONTIER_SECRET_KEY: ${S3_SECRET_KEY:?run deploy/make-env.sh}
      AGENTS_ACCESS_KEY: ${AGENTS_ACCESS_KEY:?run deploy/make-env.sh}
      AGENTS_SECRET_KEY: ${AGENTS_SECRET_KEY:?run deploy/make-env.sh}
    volumes: ["../charts/baleen/files:/etc/store:ro", "runs:/data"]
    ports: ["127.0.0.1:8333:8333"]
    networks: [store]
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/status"]
      interval: 3s
      start_period: 2m

# The services meet only at NATS, and the scan pool has no way out.
networks:
  frontier-bus: {internal: true}
  worker-bus: {internal: true}
  scanpool-bus: {internal: true}
  store: {}
  web: {}

volumes:
  runs: {}
