#!/usr/bin/env bash
# Installs the missing Debian or Ubuntu packages of the named groups. GCC and CMake are the user's own.
set -euo pipefail

declare -A groups=(
  [build]="ninja-build pkg-config ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
    libfmt-dev libeigen3-dev zlib1g-dev libxxhash-dev libcli11-dev nlohmann-json3-dev
    libonnx-dev libprotobuf-dev libopenmpi-dev openmpi-bin"
  [deb]="dpkg-dev file"
  [test]="libgtest-dev libgmock-dev librapidcheck-dev libfftw3-dev"
  [bench]="libviennacl-dev libclblast-dev libclfft-dev libvkfft-dev libfftw3-dev libopenblas-dev"
  [checks]="clang-22 clang-format-22 clang-tidy-22 libclang-rt-22-dev oclgrind python3-venv
    clang-15 llvm-spirv-15"
)

wanted=()
for group in "$@"; do
  # shellcheck disable=SC2206  # The list is meant to be split.
  wanted+=(${groups[$group]})
done

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu. Make sure that you have the like of: ${wanted[*]}"
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing: ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
