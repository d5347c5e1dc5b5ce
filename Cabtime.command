#!/bin/sh
# Double-click this on macOS. It also runs on Linux. Any arguments go to the cabtime command.
# It makes a conda-forge environment, once; scripts/launch.py does the rest. Cabtime.bat is its twin for Windows.
set -eu

MICROMAMBA=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0
root=$(cd "$(dirname "$0")" && pwd)
program=${CABTIME_PROGRAM:-$HOME/.cabtime-program}
environment=$program/conda-env
wanted=$root/requirements/conda.txt

fail() {
  printf '\n%s\n' "$1" >&2
  exit 1
}

keep_errors_on_screen() {
  status=$?
  if [ $status != 0 ] && [ -t 0 ]; then
    echo "Press Return to close." >&2
    read -r _
  fi
  exit $status
}

fetch_micromamba() {
  case $(uname -sm) in
    "Darwin arm64") system=osx-arm64 sum=ec2a072f028e1a7cf20f3e2e74d5a8127cf5a5f27636375b5359811565f4e5be ;;
    "Linux x86_64") system=linux-64 sum=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3 ;;
    *) fail "This launcher is for Macs with Apple silicon, and for Linux on x86-64. See docs/install.md." ;;
  esac
  conda=$program/micromamba
  curl --fail --location --progress-bar --output "$conda" "$MICROMAMBA/micromamba-$system" ||
    fail "micromamba could not be fetched. Check the network, and start again."
  { shasum -a 256 || sha256sum; } <"$conda" 2>/dev/null | grep -q "^$sum " ||
    fail "The micromamba that arrived has the wrong checksum, and was not run. Start again, or try another network."
  chmod +x "$conda"
}

trap keep_errors_on_screen EXIT
[ -f "$wanted" ] || fail "This file must stay in Cabtime's folder. To start it from elsewhere, make an alias."

if ! cmp -s "$wanted" "$environment/conda.txt" || [ ! -x "$environment/bin/python" ]; then
  echo "Setting Cabtime up in $program. This takes a few minutes, once." >&2
  mkdir -p "$program" || fail "Name another folder in the variable CABTIME_PROGRAM."
  conda=$(command -v micromamba || command -v mamba || command -v conda) || fetch_micromamba
  rm -rf "$environment"
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$program} \
    "$conda" create --yes --prefix "$environment" --override-channels --channel conda-forge --file "$wanted" >&2 ||
    fail "The environment could not be made. Check the network and the free space, and start again."
  cat "$wanted" >"$environment/conda.txt"
fi
"$environment/bin/python" -I "$root/scripts/launch.py" "$@"
