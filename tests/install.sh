#!/usr/bin/env bash
# Installs misshape outside the checkout in each of four ways, and runs the tutorials with nothing of Rust on the path.
# It takes the last commit, and builds it four times. Needs maturin, git and jq.
set -euo pipefail

root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT
git clone -q "$root" "$top/clone"
cd "$top/clone"
export CARGO_TARGET_DIR=${INSTALL_TARGET_DIR:-$top/target}

maturin build -q --release --out "$top/wheels"
python3 -m venv "$top/wheel"
"$top/wheel/bin/pip" install -q --no-index "$top"/wheels/*.whl

python3 -m venv "$top/pip-git"
"$top/pip-git/bin/pip" install -q "git+file://$root"

cargo package -q --locked --no-verify
tar -xf "$CARGO_TARGET_DIR"/package/misshape-*.crate -C "$top"
cargo install -q --locked --root "$top/package" --path "$top"/misshape-*/

cargo install -q --locked --root "$top/git" --git "file://$root" misshape

for way in wheel package git; do
  for page in test-your-shapes benchmark-a-repair-tool; do
    cd "$(mktemp -d -p "$top")"
    cp "$top"/clone/fixtures/building/* .
    awk '/^```/ { kind = kind ? "" : $0; next } kind == "```sh" || kind == "```console" && sub(/^\$ /, "")' \
      "$top/clone/docs/$page.md" > steps.sh
    PATH=$top/$way/bin:/usr/bin:/bin bash -e steps.sh > log 2>&1 || { cat log && exit 1; }
  done
  echo "Installed from the $way, misshape ran both tutorials."
done

for way in wheel pip-git; do
  cd "$(mktemp -d -p "$top")"
  cp "$top"/clone/fixtures/building/* .
  awk '/^```/ { kind = kind ? "" : $0; next } kind == "```python"' "$top/clone/docs/scoring.md" > steps.py
  PATH=/usr/bin:/bin "$top/$way/bin/python" steps.py > log 2>&1 || { cat log && exit 1; }
  echo "Installed from the $way, the Python package ran its example."
done
