#!/usr/bin/env bash
# Copies what judges the generated sites in a browser into the cache, and installs its packages there.
set -euo pipefail

rig="${SHOPWRIGHT_CACHE:?set SHOPWRIGHT_CACHE, or run ./dev test}/rig/site"
mkdir -p "$rig"
cp -R "$(dirname "$0")/../browser/site/." "$rig"
cd "$rig"

cmp -s package-lock.json node_modules/.installed && exit
npm ci --ignore-scripts --no-audit --no-fund --loglevel error
cp package-lock.json node_modules/.installed
