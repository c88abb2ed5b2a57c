# `docker compose up`, and open http://127.0.0.1:8080. docs/cluster.md has the rest.
name: pawl

x-image: &image ${PAWL_IMAGE:-pawl}

x-role: &role
  pull_policy: never
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }
  healthcheck:
    test: [CMD, pawl, health]
    interval: 5s
    timeout: 15s
    start_period: 30s

x-member: &member
  <<: *role
  depends_on:
    coordinator: { condition: service_healthy }
  networks: [cluster]

x-member-environment: &member-environment
  PAWL_JOIN_FILE: /join/join
  PAWL_VIA: coordinator:7295
  PAWL_HEARTBEAT: /tmp/heartbeat
  PAWL_THREADS:
  PAWL_LOG_FORMAT:

services:
  coordinator:
    <<: *role
    image: *image
    # Setting PAWL_ADVERTISE opens its port to other machines.
    extends:
      file: deploy/ports.yaml
      service: port${PAWL_ADVERTISE:+-for-all}
    build:
      context: .
      dockerfile: deploy/Dockerfile
    command: [coordinator, --listen, "0.0.0.0:7295", --join-copies, /join]
    environment:
      PAWL_ADVERTISE: ${PAWL_ADVERTISE:-127.0.0.1}
      PAWL_LEARNER:
      PAWL_LOG_FORMAT:
    volumes:
      - data:/data
      - club:/data/club
      - backup:/backup
      - join-worker:/join/worker
      - join-trainer:/join/trainer
      - join-admin:/join/admin
    networks: [cluster, dashboard]

  trainer:
    <<: *member
    image: *image
    command: [trainer, --name, trainer]
    environment: *member-environment
    volumes:
      - { type: volume, source: join-trainer, target: /join, read_only: true, volume: { nocopy: true } }

  worker:
    <<: *member
    # Setting PAWL_COMPILER lets it build the engine in PAWL_REPOSITORY.
    extends:
      file: deploy/workers.yaml
      service: worker${PAWL_COMPILER:+-with-compiler}
    command: [worker]
    environment:
      <<: *member-environment
      PAWL_REPOSITORY:
    volumes:
      - { type: volume, source: join-worker, target: /join, read_only: true, volume: { nocopy: true } }
    stop_grace_period: 30s

  # It shares no network with the workers, so only this machine can reach it.
  dashboard:
    <<: *member
    image: *image
    command: [dashboard, --port, "8080", --bind, 0.0.0.0, --private-network, --friends, "0.0.0.0:8090"]
    environment:
      <<: *member-environment
      PAWL_FRIENDS_URL: ${PAWL_FRIENDS_URL:-http://127.0.0.1:${PAWL_FRIENDS_PORT:-8090}}
      PAWL_DISCORD_WEBHOOK:
      PAWL_NO_DISCORD_PICTURES:
    volumes:
      - club:/data/club
      - { type: volume, source: join-admin, target: /join, read_only: true, volume: { nocopy: true } }
    networks: [dashboard]
    ports:
      - "127.0.0.1:${PAWL_PORT:-8080}:8080"
      - "${PAWL_FRIENDS_BIND:-127.0.0.1}:${PAWL_FRIENDS_PORT:-8090}:8090"

volumes:
  data:
  club:
  backup:
  builds:
  join-worker:
  join-trainer:
  join-admin:

networks:
  cluster:
  dashboard:
