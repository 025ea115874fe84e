# A version tag builds every package and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # With musl the program is static, and so starts on any distribution.
          - { platform: linux-x64, os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, os: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, os: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, os: windows-2022, target: x86_64-pc-windows-msvc, exe: .exe }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/callsheet${{ matrix.exe }}
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install the C compiler for musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          cargo +stable build --release --locked --target "$TARGET"
      - name: Check that the program is static
        if: runner.os == 'Linux'
        run: file "$PROGRAM" | grep -E 'static(ally|-pie) linked'
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$("$PROGRAM" --version)" = "callsheet ${GITHUB_REF_NAME#v}"
      - name: Try the program
        run: |
          mkdir "$RUNNER_TEMP/project"
          cd "$RUNNER_TEMP/project"
          "$GITHUB_WORKSPACE/$PROGRAM" init
          "$GITHUB_WORKSPACE/$PROGRAM" check
          "$GITHUB_WORKSPACE/$PROGRAM" create-doc prd-tmpl
          "$GITHUB_WORKSPACE/$PROGRAM" shard docs/prd.md
          "$GITHUB_WORKSPACE/$PROGRAM" assemble docs/prd | cmp - docs/prd.md
      - name: Pack the program and the extension
        run: |
          mkdir packages archive
          cp "$PROGRAM" LICENSE archive
          (cd archive && tar -czf "../packages/callsheet-$PLATFORM.tar.gz" -- *)
          npm ci --ignore-scripts
          node packaging/vsix.js --program "$PROGRAM" --platform "$PLATFORM" \
            --out "packages/callsheet-$PLATFORM.vsix" \
            --images "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/raw/$GITHUB_SHA/editors/vscode"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: packages

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: packages
          merge-multiple: true
      - name: Pack every program into the npm tarball
        run: |
          programs=()
          for archive in packages/callsheet-*.tar.gz; do
            platform=$(basename "$archive" .tar.gz)
            platform=${platform#callsheet-}
            mkdir -p "unpacked/$platform"
            tar -xzf "$archive" -C "unpacked/$platform"
            programs+=("$platform=$(echo "unpacked/$platform"/callsheet*)")
          done
          node packaging/tarball.js --out packages "${programs[@]}"
          cd packages && sha256sum -- callsheet* >SHA256SUMS
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes packages/*
