#!/usr/bin/env bash
# Checks the types of the small programs for Windows, on Linux. It needs Rust's standard library for
# that target: from `rustup target add`, or in the folder that WINDOWS_SYSROOT names.
set -euo pipefail
cd "$(dirname "$0")/.."

# Nothing is linked, so the libraries' C code is not compiled: this stands in for MSVC's compiler and archiver.
tool=$PWD/target/windows/empty-tool
mkdir -p "$(dirname "$tool")"
cat >"$tool" <<'TOOL'
#!/bin/sh
for word; do
    word=${word#-Fo} word=${word#-out:}
    case $word in *.o | *.a | *.lib) touch "$word" ;; esac
done
TOOL
chmod +x "$tool"
export CC_x86_64_pc_windows_msvc=$tool AR_x86_64_pc_windows_msvc=$tool
if [ -n "${WINDOWS_SYSROOT-}" ]; then
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $WINDOWS_SYSROOT"
fi
cargo check --locked --no-default-features --bins --target x86_64-pc-windows-msvc
