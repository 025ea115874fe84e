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
          - { platform: linux-x64, os: ubuntu-24.04 }
          - { platform: linux-arm64, os: ubuntu-24.04-arm }
          - { platform: darwin-x64, os: macos-15-intel }
          - { platform: darwin-arm64, os: macos-15 }
          - { platform: win32-x64, os: windows-2022, exe: .exe }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
      # The other packages carry the wheel's program.
      PROGRAM: installed/callsheet${{ matrix.exe }}
      RUSTUP_TOOLCHAIN: stable
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: astral-sh/setup-uv@v7
        with:
          enable-cache: false
      - name: Build the wheel
        run: |
          rustup toolchain install stable --profile minimal
          packaging/wheel --out packages
      - name: Install it
        env:
          UV_TOOL_BIN_DIR: ${{ github.workspace }}/installed
        run: uv tool install packages/*.whl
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
          mkdir archive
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
