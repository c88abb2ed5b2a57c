# One image for every role. From the repository's root: docker build -f deploy/Dockerfile -t pawl .

# The builder needs Rust and a C compiler, and the runtime a glibc that is no older than the builder's.
ARG BUILDER=rust:1.95-slim-bookworm
ARG RUNTIME=debian:bookworm-slim

FROM ${BUILDER} AS build
ARG PROFILE=release
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --locked --profile "$PROFILE" --bin pawl \
    && install -s -D "target/$([ "$PROFILE" = dev ] && echo debug || echo "$PROFILE")/pawl" /out/pawl

FROM ${RUNTIME}
COPY --from=build /out/pawl /usr/local/bin/pawl
# A new volume takes the owner of the folder that it is mounted on.
RUN install -d -o 10001 -g 10001 -m 700 /data /data/club /backup /builds /join/worker /join/trainer /join/admin
USER 10001:10001
ENV PAWL_DATA=/data
EXPOSE 7295 8080 8090
ENTRYPOINT ["pawl"]
CMD ["run", "--no-open", "--bind", "0.0.0.0"]
