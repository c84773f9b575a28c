# Sourced by the other scripts.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Cargo would take a relative one from whichever folder it is run in.
[[ -z ${CARGO_TARGET_DIR:-} ]] || CARGO_TARGET_DIR=$(mkdir -p "$CARGO_TARGET_DIR" && cd "$CARGO_TARGET_DIR" && pwd)
# shellcheck disable=SC2034
target=${CARGO_TARGET_DIR:-$root/target}

step() {
  printf '\n==> %s\n' "$*"
  "$@"
}

fail() {
  echo "error: $*" >&2
  exit 1
}

# need PACKAGE...: installs those of the Debian packages that are missing.
need() {
  command -v apt-get >/dev/null || return 0
  local statuses apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  statuses=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort -u) || true
  [[ $statuses == installed ]] && return
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  step "${apt[@]}" update
  step "${apt[@]}" install --no-install-recommends "$@"
}

# need_target TRIPLE: installs Rust's standard library for another system, if it is missing.
need_target() {
  [[ -d $(rustc --print target-libdir --target "$1") ]] || rustup target add "$1"
}
