# shellcheck shell=bash
# Installs system packages with apt or dnf: call `want` for each need, then `install_wanted`.
# Python's packages go into a virtual environment, by `install_in_venv`.

wanted=()

has_command() {
    command -v "$1" >/dev/null
}

is_installed() {
    if has_command apt-get; then
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
    else
        rpm -q --whatprovides "$1" &>/dev/null
    fi
}

# want DEBIAN-PACKAGES FEDORA-PACKAGES
want() {
    local packages=$2 package
    has_command apt-get && packages=$1
    for package in $packages; do
        is_installed "$package" || wanted+=("$package")
    done
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif has_command sudo; then
        sudo "$@"
    else
        echo "There is no sudo here. Run this as root, then try again: $*" >&2
        return 1
    fi
}

install_wanted() {
    ((${#wanted[@]} > 0)) || return 0
    if has_command apt-get; then
        echo "Installing with apt: ${wanted[*]}"
        as_root apt-get update -q
        # On a machine that has just started, automatic upgrades may hold the lock.
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends \
            -o DPkg::Lock::Timeout=300 "${wanted[@]}"
    elif has_command dnf; then
        echo "Installing with dnf: ${wanted[*]}"
        as_root dnf install -y "${wanted[@]}"
    else
        echo "There is no apt or dnf here. Going on, but you may need: ${wanted[*]}" >&2
    fi
    wanted=()
}

venv=$PWD/build/venv

# install_in_venv REQUIREMENTS-FILE: asks pip only if the file has changed since it last did.
install_in_venv() {
    local record=$venv/installed/${1//\//-}
    cmp -s "$1" "$record" && "$venv/bin/python" -c '' && return
    echo "Installing with pip, in build/venv: $1"
    [[ -x $venv/bin/python && -x $venv/bin/pip ]] || python3 -m venv --clear "$venv" || return
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$1" &&
        install -D -m 644 "$1" "$record"
}
