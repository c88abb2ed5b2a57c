# The worker of compose.yaml extends one of these.
services:
  worker:
    image: ${PAWL_IMAGE:-pawl}
  # Pawl on top of an image that has git, make and a compiler.
  worker-with-compiler:
    image: ${PAWL_IMAGE:-pawl}-worker
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        RUNTIME: ${PAWL_COMPILER:-}
    environment:
      HOME: /builds
      CARGO_HOME: /builds/cargo
      PAWL_BUILD_CACHE: /builds/cache
    volumes:
      - builds:/builds
