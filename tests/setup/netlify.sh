#!/usr/bin/env bash
# Installs Netlify's description of its API, and its CLI, which builds a shop offline.
set -euo pipefail

packages=(@netlify/open-api@2.66.0 netlify-cli@27.20.1)
folder="${SHOPWRIGHT_CACHE:?}/rig/netlify"
[ "$(cat "$folder/installed" 2>/dev/null)" = "${packages[*]}" ] && exit

mkdir -p "$folder"
npm install --prefix "$folder" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "${packages[@]}"
echo "${packages[*]}" > "$folder/installed"
