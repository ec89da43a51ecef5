# shellcheck shell=bash
# Finds or installs what the build and the tests need. Source it, then call the need_* functions.
# Tools go into a cache outside the checkout, so that a second clone reuses them.

TOOLS=${MCP_VET_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/mcp-vet}
WASM_TARGET=wasm32-unknown-unknown
CONDA_RUST=1.96.0
TRUNK=0.21.14

have() { command -v "$1" >/dev/null; }
missing() { echo "error: $1" >&2; exit 1; }

# from_conda FOLDER PACKAGE...: an environment that was cut short is made again.
from_conda() {
  local folder=$TOOLS/$1
  shift
  [ -e "$folder/.complete" ] && return
  have micromamba || return
  echo "Installing $* into $folder" >&2
  rm -rf "$folder"
  micromamba create -q -y -p "$folder" -c conda-forge "$@" >&2 && touch "$folder/.complete"
}

from_apt() {
  have apt-get || return
  local root=()
  [ "$(id -u)" = 0 ] || root=(sudo)
  "${root[@]}" apt-get update -qq >&2 && "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >&2
}

# need_program PROGRAM CONDA_PACKAGE
need_program() {
  have "$1" && return
  from_conda "$1" "$2" || missing "$1 is needed. Install it (package $2), or install micromamba and run this again."
  PATH=$PATH:$TOOLS/$1/bin
}

has_wasm_target() { [ -d "$(rustc --print target-libdir --target $WASM_TARGET 2>/dev/null)" ]; }

use_conda_rust() {
  from_conda rust "rust=$CONDA_RUST" "rust-std-$WASM_TARGET=$CONDA_RUST" && PATH=$TOOLS/rust/bin:$PATH
}

need_rust() {
  have cargo || use_conda_rust || missing "Rust 1.95 or newer is needed. Install it with rustup, or install micromamba."
}

# May put another Rust first on PATH, so call it in a subshell if native builds follow.
need_wasm_rust() {
  has_wasm_target && return
  [ ! -e "$TOOLS/rust/.complete" ] && have rustup && rustup target add $WASM_TARGET >/dev/null 2>&1 && has_wasm_target && return
  use_conda_rust || missing "Rust's $WASM_TARGET target is needed. Run 'rustup target add $WASM_TARGET', or install micromamba."
}

# The program must have exactly the version of the crate.
need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  PATH=$TOOLS/wasm-bindgen-$version/bin:$PATH
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && return
  echo "Building wasm-bindgen $version, which takes a few minutes" >&2
  CARGO_PROFILE_DEV_DEBUG=0 cargo install -q wasm-bindgen-cli --version "$version" --bin wasm-bindgen --debug --root "$TOOLS/wasm-bindgen-$version"
}

# Trunk downloads wasm-opt and wasm-bindgen from GitHub. Where wasm-opt is at hand, it stays offline.
need_trunk() {
  PATH=$PATH:$TOOLS/trunk/bin:$TOOLS/wasm-opt/bin
  have trunk || from_conda trunk "trunk=$TRUNK" ||
    cargo install -q --locked --debug trunk --version $TRUNK --root "$TOOLS/trunk"
  if have wasm-opt || from_conda wasm-opt binaryen; then
    need_wasm_bindgen
    cargo fetch -q --locked
    export TRUNK_OFFLINE=true TRUNK_SKIP_VERSION_CHECK=true
  fi
}

need_node_modules() {
  need_program node nodejs
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --loglevel=error >&2
}

need_chromium() {
  [ -n "${CHROMIUM:-}" ] && return
  have chromium || from_apt chromium fonts-liberation fonts-noto-color-emoji || missing "Chromium is needed. Install it, or set CHROMIUM to its path."
  CHROMIUM=$(command -v chromium)
  export CHROMIUM
}

# need_python FOLDER REQUIREMENT...: a virtual environment at $TOOLS/FOLDER.
need_python() {
  local folder=$TOOLS/$1
  shift
  [ "$(cat "$folder/.complete" 2>/dev/null)" = "$*" ] && return
  python3 -m venv --clear "$folder" && "$folder/bin/pip" install -q --disable-pip-version-check "$@" >&2 && echo "$*" >"$folder/.complete"
}
