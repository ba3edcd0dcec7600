# Godot 4, for its header and for the tests: the user's own, or Debian unstable's.
# shellcheck shell=sh disable=SC2154 # sources.sh sets $cache

# Nothing is installed. The program is pointed at unstable's own loader and libraries, so that a
# copy of it also runs, as an exported game's does.
unpack_godot() (
    flock 8
    [ ! -x "$1/godot" ] || return 0
    echo "Fetching Godot from Debian unstable"
    private_apt deb sid install --download-only --no-install-recommends godot
    for package in "$cache"/apt/deb-sid/archives/*.deb; do
        dpkg-deb -x "$package" "$1"
    done
    libraries=$1/usr/lib/x86_64-linux-gnu
    # shellcheck disable=SC2016 # the loader expands it
    patchelf --set-rpath '$ORIGIN:$ORIGIN/pulseaudio' "$libraries/libpulse.so.0"
    patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" --force-rpath \
        --set-rpath "$libraries" "$1/usr/bin/godot"
    mv "$1/usr/bin/godot" "$1/godot"
    private_apt deb sid clean
) 8>"$cache/godot.lock"

# Sets and exports $GODOT, which the user may have set.
find_godot() {
    if [ -z "${GODOT:-}" ]; then
        GODOT=$cache/godot/godot
        unpack_godot "$cache/godot"
    fi
    GODOT=$(command -v "$GODOT") || fail "GODOT names no program. Give it the path of Godot 4's editor."
    GODOT=$(realpath "$GODOT")
    export GODOT
}
