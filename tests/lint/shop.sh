#!/usr/bin/env bash
# Type-checks and lints the scaffold and its browser tests.
set -euo pipefail

"$(dirname "$0")/../setup/shop.sh"
cd "$SHOPWRIGHT_CACHE/rig/shop"
tests=tests/browser/shop

npm --prefix shared/storefront/scaffold run --silent typecheck
"$tests/node_modules/.bin/tsc" -p "$tests"
"$tests/node_modules/.bin/oxlint" --config "$tests/oxlint.json" --deny-warnings \
  --ignore-pattern node_modules --ignore-pattern .next --ignore-pattern next-env.d.ts .
