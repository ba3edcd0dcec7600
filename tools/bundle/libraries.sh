# The libraries in the bundles: a recipe for each, which serves every system.
# shellcheck shell=sh disable=SC2154 # common.sh and sources.sh set the variables

# cmake_library NAME LICENCE LICENCE_FILE OPTION...: builds it into $prefix, and leaves its notices
# there. NAME is Debian's for the source package. LGPL libraries are shared, so that a player can
# replace them, and the others are linked in.
cmake_library() {
    name=$1 licence=$2 licence_file=$3
    shift 3
    find_source "$name"
    case $licence in LGPL*) shared=$lgpl_shared ;; *) shared=OFF ;; esac
    set -- -G Ninja -S "${cmake_folder:-$source/}" -DBUILD_SHARED_LIBS="$shared" \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_POSITION_INDEPENDENT_CODE="$lgpl_shared" \
        -DCMAKE_C_FLAGS="$compile_flags" -DCMAKE_CXX_FLAGS="$compile_flags" \
        -DCMAKE_SHARED_LINKER_FLAGS="$link_flags" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_FIND_ROOT_PATH="$prefix" \
        -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DBUILD_TESTING=OFF "$@"
    folder=$cache/$system/build/$name
    if [ "$(cat "$folder/recipe" 2>/dev/null)" != "$cmake_options $*" ]; then
        echo "Building $name for $system"
        rm -rf "$folder"
        # shellcheck disable=SC2086 # a word for each option
        quietly cmake -B "$folder" $cmake_options "$@"
        echo "$cmake_options $*" >"$folder/recipe"
    fi
    quietly cmake --build "$folder" -j "$(getconf _NPROCESSORS_ONLN)"
    quietly cmake --install "$folder"

    [ -n "$licence_file" ] || return 0
    mkdir -p "$prefix/notices/$name"
    cp "$source/$licence_file" "$prefix/notices/$name/LICENCE.txt"
    [ ! -f "$source/debian/copyright" ] ||
        cp "$source/debian/copyright" "$prefix/notices/$name/COPYRIGHT.txt"
    printf '%-11s %-13s from %s\n' "$name" "$licence" "$version" >>"$prefix/notices/list"
}

# write_module NAME VERSION LIBRARY [FLAG]: a pkg-config file, where a build leaves none that works.
write_module() {
    mkdir -p "$prefix/lib/pkgconfig"
    printf '%s\n' "libdir=$prefix/lib" "includedir=$prefix/include" "Name: $1" "Description: $1" \
        "Version: $2" "Libs: -L$prefix/lib -l$3" "Cflags: -I$prefix/include ${4:-}" \
        >"$prefix/lib/pkgconfig/$1.pc"
}

recipe_libyaml() {
    cmake_library libyaml MIT License -DYAML_STATIC_LIB_NAME=yaml
    write_module yaml-0.1 0.2 yaml -DYAML_DECLARE_STATIC
}

recipe_libogg() {
    cmake_library libogg BSD-3-Clause COPYING -DINSTALL_DOCS=OFF
}

recipe_libvorbis() {
    cmake_library libvorbis BSD-3-Clause COPYING
    # A static library does not bring those that it needs.
    sed -i 's/^Requires.private:/Requires:/' "$prefix"/lib/pkgconfig/vorbis*.pc
}

recipe_flac() {
    cmake_library flac BSD-3-Clause COPYING.Xiph -DBUILD_CXXLIBS=OFF -DBUILD_PROGRAMS=OFF \
        -DBUILD_EXAMPLES=OFF -DBUILD_DOCS=OFF -DINSTALL_MANPAGES=OFF -DWITH_ASM=OFF \
        -DENABLE_MULTITHREADING=OFF -DWITH_FORTIFY_SOURCE=OFF -DWITH_STACK_PROTECTOR=OFF
}

# libsndfile takes Vorbis, FLAC and Opus together or not at all.
recipe_opus() {
    cmake_library opus BSD-3-Clause COPYING -DOPUS_DISABLE_INTRINSICS=ON \
        -DOPUS_FORTIFY_SOURCE=OFF -DOPUS_STACK_PROTECTOR=OFF
}

recipe_lame() (
    cmake_folder=$prefix/lame
    install -C -D -m 644 tools/bundle/lame.cmake "$cmake_folder/CMakeLists.txt"
    find_source lame
    cmake_library lame LGPL-2+ COPYING -DSOURCE="$source"
)

# Wend reads MP3 with mpg123 itself, so libsndfile needs that and LAME only to write it.
recipe_libsndfile() {
    without_mpg123=ON
    if [ "$writes_mp3" = ON ]; then
        without_mpg123=OFF
        recipe_lame
    fi
    cmake_library libsndfile LGPL-2.1+ COPYING -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF \
        -DENABLE_CPACK=OFF -DENABLE_MPEG="$writes_mp3" -DCMAKE_DISABLE_FIND_PACKAGE_ALSA=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_Sndio=ON -DCMAKE_DISABLE_FIND_PACKAGE_SQLite3=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_Speex=ON -DCMAKE_DISABLE_FIND_PACKAGE_mpg123="$without_mpg123" \
        ${mingw:+-DCMAKE_C_FLAGS_NONE=-DFLAC__NO_DLL}
    # Its decoder of Apple Lossless is under this.
    cp "$source/src/ALAC/LICENSE" "$prefix/notices/libsndfile/LICENCE-ALAC.txt"
}

recipe_mpg123() (
    find_source mpg123
    cmake_folder=$source/ports/cmake
    # Its DLL would not export the names that its header uses for 64-bit offsets.
    cmake_library mpg123 LGPL-2.1 COPYING -DBUILD_LIBOUT123=OFF -DBUILD_PROGRAMS=OFF \
        ${mingw:+-DCMAKE_SHARED_LINKER_FLAGS_NONE=-Wl,--export-all-symbols}
)

recipe_libsoxr() (
    [ "$system" != web ] || correct_libsoxr
    cmake_library libsoxr LGPL-2.1+ COPYING.LGPL -DBUILD_TESTS=OFF -DWITH_OPENMP=OFF \
        -DWITH_LSR_BINDINGS=OFF -DWITH_DEV_TRACE=OFF
    write_module soxr 0.1 soxr
)

# SoundTouchDLL, its C interface, is the shared library, and has the rest inside it.
recipe_soundtouch() {
    cmake_library soundtouch LGPL-2.1+ COPYING.TXT -DBUILD_SHARED_LIBS=OFF -DSOUNDTOUCH_DLL=ON \
        -DSOUNDSTRETCH=OFF -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON
}

# It keeps only the sound card drivers of Windows and macOS, which need no library.
recipe_fluidsynth() {
    mkdir -p "$prefix/glib/glib"
    for file in FindGLib2.cmake glib.h glib/gstdio.h; do
        install -C -m 644 "tools/bundle/glib/$file" "$prefix/glib/$file"
    done
    # shellcheck disable=SC2046 # a word for each option
    cmake_library fluidsynth LGPL-2.1+ LICENSE -DCMAKE_MODULE_PATH="$prefix/glib" -DLIB_SUFFIX= \
        $(printf -- '-Denable-%s=OFF ' alsa aufile dbus framework jack ladspa libinstpatch midishare \
            network openmp oss pipewire pulseaudio readline sdl2 sdl3 systemd threads waveout winmidi)
    write_module fluidsynth 2.4 "fluidsynth${mingw:+-3}"
    cp -R "$prefix/glib" "$prefix/notices/fluidsynth/glib-stand-in"
}

# It is shared, so that libwend needs no C++ runtime.
recipe_rtmidi() {
    cmake_library rtmidi MIT LICENSE -DBUILD_SHARED_LIBS=ON -DRTMIDI_BUILD_TESTING=OFF -DRTMIDI_API_JACK=OFF \
        -DRTMIDI_API_ALSA=OFF
}

# Parts of these two are linked into every program and DLL for Windows.
recipe_mingw() {
    mkdir -p "$prefix/notices/mingw-w64" "$prefix/notices/gcc"
    cp /usr/share/doc/mingw-w64-common/copyright "$prefix/notices/mingw-w64/COPYRIGHT.txt"
    cp /usr/share/doc/gcc-mingw-w64-base/copyright "$prefix/notices/gcc/COPYRIGHT.txt"
    printf '%-11s %s\n' mingw-w64 "permissive    the compiler's runtime, and winpthreads" \
        gcc "its runtimes, under the GCC Runtime Library Exception" >>"$prefix/notices/list"
}

# For the tests alone, so it is linked in and has no notice.
recipe_check() {
    cmake_library check - '' -DCHECK_ENABLE_TESTS=OFF
    write_module check 0.15 :libcheck.a
}

# build_libraries NAMES: all that libwend needs for its sound, and then those named. The lock
# lets several checkouts share a cache.
build_libraries() (
    flock 9
    rm -rf "$prefix/notices"
    for library in libyaml libogg libvorbis flac opus mpg123 libsndfile libsoxr soundtouch \
        fluidsynth $1; do
        "recipe_$library"
    done
) 9>"$cache/$system.lock"
