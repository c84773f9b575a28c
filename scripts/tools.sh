# Sourced by the other scripts: installs the pinned Python and Node tools, and puts them on PATH.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/target/venv

# Each install keeps a copy of the pins it was made from, and is redone only when they change.
# Installers write to standard error, which leaves standard output to the caller's results.
if ! cmp -s "$root/scripts/requirements.txt" "$venv/installed-pins"; then
  python3 -m venv --clear "$venv" >&2
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
    --requirement "$root/scripts/requirements.txt" >&2
  cp "$root/scripts/requirements.txt" "$venv/installed-pins"
fi

if ! cmp -s "$root/package-lock.json" "$root/node_modules/.installed-pins"; then
  (cd "$root" && npm ci --no-audit --no-fund) >&2
  cp "$root/package-lock.json" "$root/node_modules/.installed-pins"
fi

export PATH=$venv/bin:$root/node_modules/.bin:$PATH
