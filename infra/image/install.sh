#!/usr/bin/env bash
# install.sh worker|builder PREFIX: installs from conda-forge the programs that one function runs.
set -euo pipefail

prefix=${2:?usage: install.sh worker|builder PREFIX}
case $1 in
  worker) packages=(git) programs=(git) ;;
  builder) packages=(nodejs=24 postgresql=17) programs=(node npm initdb postgres) ;;
  *) echo "There is no image for \"$1\": name worker or builder." >&2 && exit 2 ;;
esac

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if ! command -v micromamba >/dev/null; then
  curl -fsSL https://conda.anaconda.org/conda-forge/linux-64/micromamba-2.9.0-0.tar.bz2 |
    tar -xj -C "$scratch" bin/micromamba
  PATH=$scratch/bin:$PATH
fi
micromamba create --yes --quiet --root-prefix "${MAMBA_ROOT_PREFIX:-$scratch/root}" --prefix "$prefix" \
  --override-channels --channel conda-forge "${packages[@]}"

# Lambda runs as a user of its own.
chmod -R a+rX "$prefix"
for program in "${programs[@]}"; do
  PATH=$prefix/bin:$PATH "$prefix/bin/$program" --version
done
