#!/usr/bin/env bash
# The Python package's part of ./dev, which installs the C++ libraries and then calls this.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
version=$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
# The tools' Python has the version of the one on PATH, so a wheel for one is a wheel for the other.
tools=$root/build/python-tools-$version
installed=$root/build/python
dist=$root/build/dist

need_tools() {
  [[ ! -d $tools/bin ]] || return 0
  command -v micromamba >/dev/null || { echo "Install micromamba, so that ./dev can install Python's tools." >&2 && exit 2; }
  micromamba create --quiet --yes --prefix "$tools" --channel conda-forge "python=$version" \
    pip wheel pybind11 scikit-build-core auditwheel patchelf pytest numpy pandas scikit-learn optuna >&2
}

# add_licences WHEEL_FOLDER: Debian's licence file for each library that auditwheel has copied in, and the
# full texts that those refer to.
add_licences() {
  local licences library path package
  licences=$(echo "$1"/*.dist-info)/licenses
  for library in "$1"/topcut.libs/*; do
    path=$(basename "$library" | sed -E 's/-[0-9a-f]{8}\././')
    package=$(dpkg-query --search "*/$path" | awk -F: 'NR == 1 { print $1 }')
    install -D -m 644 "/usr/share/doc/$package/copyright" "$licences/$package/copyright"
  done
  cat "$licences"/*/copyright | grep -oE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' | sort -u |
    xargs install -D -m 644 -t "$licences/common-licenses"
  install -D -m 644 -t "$licences/pybind11" "$tools/lib/python$version"/site-packages/pybind11-*.dist-info/licenses/LICENSE
}

# The tree is as deep as build/release and has its flags, so ccache has the library's objects already.
build_wheel() {
  need_tools
  local work=$root/build/wheel/packing
  rm -rf "$work" "$dist"
  mkdir -p "$dist"
  CXX=${CXX:-c++} "$tools/bin/python" -m pip wheel --quiet --no-build-isolation --no-deps --no-index --wheel-dir "$work/plain" \
    --config-settings build-dir="$root/build/wheel" --config-settings cmake.args=--preset=release "$root" >&2
  PATH=$tools/bin:$PATH auditwheel repair --wheel-dir "$work/repaired" "$work"/plain/*.whl 2>"$work/log" ||
    { cat "$work/log" >&2 && exit 1; }
  "$tools/bin/wheel" unpack --dest "$work/unpacked" "$work"/repaired/*.whl >/dev/null
  add_licences "$work"/unpacked/*
  "$tools/bin/wheel" pack --dest-dir "$dist" "$work"/unpacked/* >/dev/null
  ls "$dist"/*.whl
}

install_wheel() {
  build_wheel >/dev/null
  "$tools/bin/python" -m venv --clear --without-pip --system-site-packages "$installed"
  "$installed/bin/python" -m pip install --quiet --no-index --root-user-action ignore "$dist"/*.whl >&2
}

cd "$root"
case ${1:-} in
wheel) build_wheel ;;
install) install_wheel ;;
test)
  install_wheel
  "$installed/bin/python" -m pytest --quiet "${@:2}"
  ;;
lint)
  need_tools
  clang-tidy-22 --quiet python/binding/module.cpp -- -std=c++23 --gcc-install-dir="$GCC_INSTALL_DIR" -Iinclude \
    -isystem "$tools/include" -isystem "$tools/include/python$version"
  ;;
*) echo "usage: python/dev.sh wheel | install | test [PYTEST ARGUMENTS] | lint" >&2 && exit 2 ;;
esac
