#!/usr/bin/env bash
# seed.sh BUILDER: fills $SHOPWRIGHT_SEED with what a new builder would otherwise fetch and build for its first shop.
set -euo pipefail

builder=${1:?usage: seed.sh BUILDER} cache=${SHOPWRIGHT_CACHE:?} seed=${SHOPWRIGHT_SEED:?}
# Fails on a cache that is in use, since this one is about to be taken apart.
mkdir "$cache"
"$builder" seed
mv "$cache/toolchain" "$seed/"
rm -rf "$cache"
# Lambda runs as a user of its own.
chmod -R a+rX "$seed"
