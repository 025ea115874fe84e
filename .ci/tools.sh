# shellcheck shell=bash
# Installs outside tools once, into a cache folder. Sourced from the top of the checkout.

tools=${CALLSHEET_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/callsheet-tools}
mkdir -p "$tools"

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

fail() {
  echo "$0: $1" >&2
  exit 1
}

# from_conda FOLDER PROGRAM PACKAGE...: installs the packages unless PROGRAM is there; adds them to PATH.
from_conda() {
  local prefix=$tools/$1 program=$2
  shift 2
  if [ ! -x "$prefix/bin/$program" ]; then
    command -v micromamba >/dev/null || fail "micromamba is needed to install $*"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
  fi
  PATH=$prefix/bin:$PATH
}

# from_debian PACKAGE...
from_debian() {
  if ! dpkg --status "$@" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  fi
}

# from_pypi PROGRAM REQUIREMENT: installs the package unless PROGRAM is there; adds it to PATH.
from_pypi() {
  local prefix=$tools/$1
  if [ ! -x "$prefix/bin/$1" ]; then
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install --quiet --disable-pip-version-check "$2"
  fi
  PATH=$prefix/bin:$PATH
}

# build_wheel FOLDER: an unoptimised wheel, and uv on PATH.
build_wheel() {
  from_pypi uv 'uv==0.13.*'
  packaging/wheel --debug --quiet --out "$1"
}

# with_library_source FOLDER: lets `cargo -Zbuild-std` build the standard library for any target,
# in the version of this machine's Rust.
with_library_source() {
  local version prefix
  version=$(rustc --version | cut -d' ' -f2)
  prefix=$1/rust-$version
  library=$prefix/lib/rustlib/src/rust/library
  if [ ! -d "$library" ]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge --no-deps "rust-src=$version"
  fi
  export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library
}

# The binary under test, as an absolute path.
program_under_test() {
  local program=${CALLSHEET_BIN:-target/debug/callsheet}
  [ -x "$program" ] || fail "$program is not built; run cargo build, or set CALLSHEET_BIN"
  realpath "$program"
}
