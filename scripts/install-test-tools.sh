#!/usr/bin/env bash
# Installs, on Debian, the programs that some tests need. Those from conda-forge go into the given folder's bin.
set -euo pipefail
folder=$1

missing=()
for package in llvm-22 llvm-22-dev llvm-22-tools llvm-22-runtime clang-22 llvm-19 llvm-16 llvm-14 llvm-13 redis-server chromium procps strace \
  lld-22 qemu-user libgcc-12-dev libgcc-12-dev-arm64-cross libgcc-12-dev-riscv64-cross; do
  dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
done
if [ "${#missing[@]}" -gt 0 ]; then
  as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

from_conda() {
  [ -d "$folder/$1" ] || micromamba create -y -q -p "$folder/$1" -c conda-forge "${@:2}"
}

mkdir -p "$folder/bin"
for version in 20 21; do
  command -v "opt-$version" >/dev/null && continue
  from_conda "llvm-$version" "llvm-tools=$version"
  for tool in opt llc; do ln -sf "$folder/llvm-$version/bin/$tool" "$folder/bin/$tool-$version"; done
done
from_conda linters actionlint shellcheck
ln -sf "$folder"/linters/bin/{actionlint,shellcheck} "$folder/bin"
