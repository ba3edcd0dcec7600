# Installs what is missing, for ./dev.
# shellcheck shell=sh

have() {
    case $1 in
    *.pc) pkg-config --exists "${1%.pc}" ;;
    *.h) echo "#include <$1>" | cc -E - ;;
    *.a) test -e "$(clang -print-runtime-dir)/${1%.a}-$(uname -m).a" ;;
    /*) test -e "$1" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# install_missing NEEDS
install_missing() {
    missing=$(for need in $1; do have "${need#*=}" || echo "${need%=*}"; done | sort -u | xargs)
    [ -n "$missing" ] || return 0
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    if ! have apt-get || ! have "${as_root:-env}"; then
        echo "Install these, as Debian names them, and run this again: $missing" >&2
        exit 1
    fi
    echo "Installing $missing"
    $as_root apt-get update -qq || echo "Going on with the package lists that are there."
    # A CI machine need not survive a power cut, and waiting for its disk is slow.
    # shellcheck disable=SC2086 # a word for each package
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends --no-remove \
        ${CI:+-o Dpkg::Options::=--force-unsafe-io} $missing >/dev/null
}
