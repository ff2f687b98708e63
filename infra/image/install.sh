#!/usr/bin/env bash
# install.sh worker|builder PREFIX: installs from conda-forge the programs that one function runs.
set -euo pipefail

prefix=${2:?usage: install.sh worker|builder PREFIX}
case $1 in
  worker) packages=(git) programs=(git) ;;
  builder) packages=(nodejs=26 postgresql=17) programs=(node npm initdb postgres) ;;
  *) echo "There is no image for \"$1\": name worker or builder." >&2 && exit 2 ;;
esac

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
micromamba create --yes --quiet --root-prefix "${MAMBA_ROOT_PREFIX:-$scratch}" --prefix "$prefix" \
  --override-channels --channel conda-forge "${packages[@]}"

# Lambda runs as a user of its own.
chmod -R a+rX "$prefix"
for program in "${programs[@]}"; do
  PATH=$prefix/bin:$PATH "$prefix/bin/$program" --version
done
