#!/usr/bin/env bash
# Type-checks and lints all TypeScript, and holds the studio's committed bundle against its sources.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
cd "${SHOPWRIGHT_CACHE:?set SHOPWRIGHT_CACHE, or run ./dev test}/rig/typescript"
programs=$PWD/tests/browser/node_modules/.bin

npm --prefix shared/storefront/scaffold run --silent typecheck
"$programs/tsc" -p tests/browser
"$programs/tsc" -p shared/studio/web

lint() { "$programs/oxlint" --deny-warnings --ignore-pattern node_modules --ignore-pattern .next "$@"; }
lint --config tests/browser/oxlint.json --ignore-pattern next-env.d.ts shared/storefront tests
lint --config shared/studio/web/oxlint.json shared/studio/web
(cd "$root/shared" && lint --config ../tests/browser/oxlint.json gate/src)

npm --prefix shared/studio/web run --silent build
diff --recursive --brief shared/studio/dist "$root/shared/studio/dist" || {
  echo "error: the studio's bundle is stale. Run 'npm ci && npm run build' in shared/studio/web." >&2
  exit 1
}
