#!/usr/bin/env bash
# Installs the Python tools: ministack, the SAM and AWS CLIs, cargo-lambda and schemathesis.
set -euo pipefail

rig="${SHOPWRIGHT_CACHE:?set SHOPWRIGHT_CACHE, or run ./dev test}/rig/python"

# install NAME PACKAGE...: each tool has an environment of its own, because their pins conflict.
install() {
  local venv="$rig/$1" packages
  shift
  if [ "$(cat "$venv/installed" 2>/dev/null)" != "$*" ]; then
    echo "Installing $*" >&2
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
    echo "$*" >"$venv/installed"
  fi
  packages=$(echo "$venv"/lib/python3.*/site-packages)
  cp "$(dirname "$0")/loopback_only.py" "$packages"
  echo "import loopback_only" >"$packages/loopback_only.pth"
}

install ministack 'ministack==1.5.*' aws-sam-translator
install sam aws-sam-cli 'cargo-lambda==1.9.*'
install cli awscli
install schemathesis schemathesis

# A date far ahead keeps SAM from looking for a newer version of itself.
mkdir -p "$rig/sam-settings"
echo '{"telemetryEnabled": false, "lastVersionCheck": 4102444800}' >"$rig/sam-settings/metadata.json"
