# What the scripts of the bundles share. Each runs from the project's root, under `set -e`.
# shellcheck shell=sh
. tools/steps.sh
. tools/bundle/sources.sh
. tools/bundle/libraries.sh

fail() {
    echo "$*" >&2
    exit 1
}

# use_system NAME: chooses what to compile for. A system other than Linux then changes these:
#   cmake_options  for its toolchain
#   compile_flags  and link_flags, for the libraries
#   lgpl_shared    OFF where there are no shared libraries
#   writes_mp3     ON for a bundle with the program, which `render` needs
use_system() {
    system=$1
    prefix=$cache/$system/prefix
    mingw=
    cmake_options=
    compile_flags='-O2 -DNDEBUG'
    link_flags='-Wl,--exclude-libs,ALL'
    lgpl_shared=ON
    writes_mp3=OFF
    export PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" PKG_CONFIG_PATH=
}

# The compiler's runtimes are linked in, so that each DLL needs only those of Windows.
use_windows() {
    use_system windows
    mingw=x86_64-w64-mingw32
    cmake_options="-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64
        -DCMAKE_C_COMPILER=$mingw-gcc-posix -DCMAKE_CXX_COMPILER=$mingw-g++-posix
        -DCMAKE_RC_COMPILER=$mingw-windres -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
        -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY"
    link_flags="$link_flags -static"
    writes_mp3=ON
}

# configure_wend OPTION...: sets up $build, for the libraries in $prefix alone.
configure_wend() {
    build=build-bundle/$system
    set -- -Doptimization=2 -Ddebug=false -Djam=disabled -Dservice=disabled "$@"
    # Meson remembers where it found each library, and its cross file.
    [ "$(cat "$build/recipe" 2>/dev/null)" != "$prefix $*" ] || return 0
    rm -rf "$build"
    echo "Building Wend for $system"
    configure "$build" "$@"
    echo "$prefix $*" >"$build/recipe"
}

# new_bundle TARGET: empties $bundle.
new_bundle() {
    bundle=build/bundle/$1
    rm -rf "$bundle"
    mkdir -p "$bundle"
}

add_headers() {
    cp -R lib/include "$1/"
    rm "$1/include/wend/serve.h" # no bundle has its library
}

# add_notices FOLDER: for the libraries that were last built.
add_notices() {
    cp -R "$prefix/notices" "$1/"
    cat tools/bundle/notice.txt "$1/notices/list" >"$1/notices/README.txt"
    rm "$1/notices/list"
}

# The reference is an ordinary build, which ./dev has made.
check_events() {
    tests/bundle/same_events build build/bundle
}
