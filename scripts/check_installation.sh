#!/usr/bin/env bash
# Builds and runs examples as a separate project would: against the Debian package through CMake and
# pkg-config, and against the last commit through FetchContent. It installs nothing on the system.
# Usage: make deb && scripts/check_installation.sh [COMPILER]...
set -euo pipefail
cd "$(dirname "$0")/.."
(($# > 0)) || set -- g++ clang++-22
repository=$PWD
work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT

run_project() {
  rm -rf "$work/build"
  cmake -S "$repository/tests/package" -B "$work/build" -G Ninja --log-level=WARNING \
    -DEXAMPLE="$repository/examples/black_scholes.cpp" "$@"
  cmake --build "$work/build" --target by_cmake -j "${JOBS:-$(nproc)}" -- --quiet
  "$work/build/by_cmake"
}

dpkg-deb --extract build/release/claret_*.deb "$work/root"
prefix=$work/root/usr
"$prefix/bin/claret" solve --poisson 8
export PKG_CONFIG_PATH
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name claret.pc)")
read -ra flags < <(pkg-config --cflags --libs claret)
flags+=("-Wl,-rpath,$(pkg-config --variable=libdir claret)")

cd examples
for compiler in "$@"; do
  echo "== $compiler: find_package"
  run_project -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$prefix"

  echo "== $compiler: pkg-config"
  for example in black_scholes heat_equation stencil wiener_deconvolution digits; do
    "$compiler" -std=c++23 -Wall -Wextra -Werror "$example.cpp" "${flags[@]}" -o "$work/example"
    "$work/example" || (($? == 77))
  done

  echo "== $compiler: FetchContent"
  run_project -DCMAKE_CXX_COMPILER="$compiler" -DCLARET_URL="file://$repository" \
    -DCLARET_COMMIT="$(git rev-parse HEAD)"
done
echo "All ways work."
