#!/usr/bin/env bash
# Installs Supabase's CLI, which judges the migrations' history.
set -euo pipefail

package=supabase@3.5.0
folder="${SHOPWRIGHT_CACHE:?}/rig/supabase"
[ "$(cat "$folder/installed" 2>/dev/null)" = "$package" ] && exit

mkdir -p "$folder"
npm install --prefix "$folder" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "$package"
echo "$package" > "$folder/installed"
