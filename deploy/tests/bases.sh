#!/usr/bin/env bash
# Makes the Dockerfile's two base images from this Debian machine's own files, for testing without a
# registry: pawl-test-runtime, and pawl-test-builder with Rust, gcc and every crate of Cargo.lock.
# With the argument `runtime` it makes only the first.
set -euo pipefail
cd "$(dirname "$0")/../.."

# The files of these installed packages and of all that they depend on, by their real paths.
files_of() {
    apt-cache depends --recurse --installed --important "$@" | grep '^[a-z]' | sort -u |
        { xargs dpkg --listfiles 2>/dev/null || true; } | grep -v '^/usr/share/' |
        while read -r path; do
            if [[ -f $path || -L $path ]]; then echo "$path"; fi
        done | sed -E 's,^/(bin|sbin|lib|lib64)/,/usr/\1/,'
    printf '%s\n' /bin /lib /lib64 /usr/bin/sh /tmp
}

pack() {
    sed 's,^/,,' | sort -u | tar --create --directory / --no-recursion --files-from -
}

files_of dash coreutils libgcc-s1 | pack | docker import - pawl-test-runtime
[ "${1-}" != runtime ] || exit 0

cargo fetch --locked
sysroot=$(rustc --print sysroot)
cargo_home=${CARGO_HOME:-$HOME/.cargo}
{
    files_of dash coreutils gcc libc6-dev binutils
    printf '%s\n' /usr/bin/cc /etc/alternatives/cc
    find "$sysroot"/{bin,lib} "$cargo_home"/registry/{cache,index}
} | pack | docker import --change "ENV PATH=$sysroot/bin:/usr/bin" \
    --change "ENV CARGO_HOME=$cargo_home" --change "ENV CARGO_NET_OFFLINE=true" - pawl-test-builder
