name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2022, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    # Linux builds in an old Debian, so that its glibc suits the most machines.
    container: ${{ startsWith(matrix.runner, 'ubuntu') && 'rust:1.95-bullseye' || '' }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: deploy/package.sh
      # Every platform must play the same games, or audits would convict it.
      - run: ./target/"$(rustc --print host-tuple)"/release/pawl bench --net builtin --json | grep -Eo '"nodes":\s*[0-9]+' >"target/package/${{ matrix.runner }}.nodes"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/package

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: test "$(cat ./*.nodes | tr -d '\r' | sort -u | wc -l)" = 1
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes pawl-*
        env:
          GH_TOKEN: ${{ github.token }}
