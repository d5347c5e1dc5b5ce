# Shared by scripts/play and scripts/test, which source it from the root of the checkout.
# shellcheck shell=bash disable=SC2034

# Installs the Debian packages that are missing or, without the right to, prints the command and returns 1.
need_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! sudo -n true 2>/dev/null; then
      echo "Some system packages are missing. Install them with:" >&2
      echo "  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}" >&2
      return 1
    fi
    sudo=(sudo -n)
  fi
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2 &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Finds a Python that can make .venv, and names it in PYTHON.
need_python() {
  PYTHON=${PYTHON:-$(command -v python3.11 || echo python3)}
  if ! "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "Cabtime needs Python 3.11 or later. Install it, or name it in the variable PYTHON." >&2
    return 1
  fi
  "$PYTHON" -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  # PyBullet comes ready built only for Python 3.11 on x86-64. Anywhere else pip compiles it.
  "$PYTHON" -c 'import platform, sys; sys.exit(sys.version_info >= (3, 12) or platform.machine() != "x86_64")' ||
    need_packages build-essential python3-dev
}

# Makes .venv hold what a lock file pins, and this checkout. It does nothing while they are unchanged.
need_environment() {
  local lock=$1 stamp=.venv/${1##*/}.installed wanted
  wanted=$({ pwd; cat "$lock" pyproject.toml; } | cksum)
  [[ $(cat "$stamp" 2>/dev/null) == "$wanted" ]] && return

  echo "Setting up .venv; this takes a minute or two, once." >&2
  [[ -x .venv/bin/pip ]] || "$PYTHON" -m venv .venv
  local pip=(.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-deps)
  "${pip[@]}" --requirement "$lock" >&2
  "${pip[@]}" --editable . >&2
  .venv/bin/python -m compileall -q cabtime game telemetry levels sim assets core >&2
  echo "$wanted" >"$stamp"
}

GRAPHICS=(libgl1 libgl1-mesa-dri libglx-mesa0 libegl1 libegl-mesa0 libx11-6)
SOUND=(libportaudio2)
