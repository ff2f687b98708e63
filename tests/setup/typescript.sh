#!/usr/bin/env bash
# Copies the scaffold, the studio and the browser tests into the cache, and installs their packages there.
# The scaffold's own folder is embedded in the binary, so it must never hold node_modules or a build.
set -euo pipefail

cd "$(dirname "$0")/../.."
rig="${SHOPWRIGHT_CACHE:?set SHOPWRIGHT_CACHE, or run ./dev test}/rig/typescript"

for folder in shared/storefront/scaffold shared/studio/web tests/browser; do
  copy="$rig/$folder"
  mkdir -p "$copy"
  find "$copy" -mindepth 1 -maxdepth 1 ! -name node_modules ! -name .next -exec rm -rf {} +
  cp -R "$folder/." "$copy"
  if ! cmp -s "$copy/package-lock.json" "$copy/node_modules/.installed"; then
    (cd "$copy" && npm ci --ignore-scripts --no-audit --no-fund --loglevel error)
    cp "$copy/package-lock.json" "$copy/node_modules/.installed"
  fi
done

# Lets one build serve as a shop in euros, a shop in yen, and a booking site in Arabic.
echo 'Object.assign(site, JSON.parse(process.env.SITE_UNDER_TEST ?? "{}"));' \
  >>"$rig/shared/storefront/scaffold/lib/site.ts"
