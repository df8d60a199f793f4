#!/usr/bin/env bash
# Installs, on Debian, the programs that some tests need.
set -euo pipefail

missing=()
for package in llvm-22 llvm-22-tools llvm-22-runtime llvm-16 llvm-14 redis-server chromium; do
  dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
done
[ "${#missing[@]}" -gt 0 ] || exit 0

as_root=()
[ "$(id -u)" -eq 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
