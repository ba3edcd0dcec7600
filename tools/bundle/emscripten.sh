# Emscripten's toolchain, for the web bundle.
# shellcheck shell=sh disable=SC2034,SC2154 # the variables are common.sh's

# Debian's names end in LLVM's version.
llvm_tool() {
    echo "$(em-config LLVM_ROOT)/$1$(em-config LLVM_ADD_VERSION 2>/dev/null | sed 's/^./-&/')"
}

# emcc takes longer to start than most files take to compile, and far longer to link each of a
# build's checks. So all but the last link call its clang directly, with its flags and libraries.
write_compiler() {
    mkdir -p "$prefix/bin"
    "$(llvm_tool llvm-nm)" --quiet -u "$(em-config CACHE)/sysroot/lib/wasm32-emscripten/libc.a" |
        grep -o '__syscall_.*' | sort -u >"$prefix/system-calls"
    # FluidSynth insists on finding these. Wend never has it start a thread.
    printf 'pthread_%s\n' atfork cancel create detach exit join setschedparam >>"$prefix/system-calls"
    cat >"$prefix/bin/cc.new" <<END
#!/bin/sh
case " \$* " in
*" -c "* | *" -E "* | " --version ") ;;
*)
    for word; do
        shift
        case \$word in -Wl,--as-needed | -Wl,--no-undefined | -Wl,--*-group) ;; *) set -- "\$@" "\$word" ;; esac
    done
    # FluidSynth links a program, and names too few of the static libraries for it.
    for library in "$prefix"/lib/*.a; do [ ! -f "\$library" ] || set -- "\$@" "\$library"; done
    set -- "\$@" -nostdlib -Wl,--no-entry,--export-if-defined=main,--export-if-defined=__main_argc_argv \\
        "-Wl,--allow-undefined-file=$prefix/system-calls" -lc++-noexcept -lc++abi-noexcept \\
        -lstandalonewasm -lc -ldlmalloc -lcompiler_rt -lstubs -lnoexit ;;
esac
exec $(llvm_tool clang) $(emcc --cflags) -Qunused-arguments "\$@"
END
    chmod +x "$prefix/bin/cc.new"
    mv "$prefix/bin/cc.new" "$prefix/bin/cc"
}

use_emscripten() {
    use_system web
    lgpl_shared=OFF
    link_flags=
    write_compiler
    archiver=$(llvm_tool llvm-ar)
    cmake_options="-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_SYSTEM_PROCESSOR=wasm32 -DUNIX=ON
        -DCMAKE_C_COMPILER=$prefix/bin/cc -DCMAKE_CXX_COMPILER=$prefix/bin/cc
        -DCMAKE_AR=$archiver -DCMAKE_RANLIB=$(llvm_tool llvm-ranlib)
        -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY
        -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY"
    cat >"$prefix/cross.ini" <<END
[binaries]
c = '$prefix/bin/cc'
ar = '$archiver'
pkgconfig = 'pkg-config'

[host_machine]
system = 'emscripten'
cpu_family = 'wasm32'
cpu = 'wasm32'
endian = 'little'
END
}

recipe_jansson() {
    cmake_library jansson MIT LICENSE -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF \
        -DJANSSON_WITHOUT_TESTS=ON -DUSE_URANDOM=OFF
}

# Sets $cmake_folder to a corrected copy of its source. The correction goes into the notices.
correct_libsoxr() {
    find_source libsoxr
    cmake_folder=$prefix/libsoxr
    if ! cmp -s tools/bundle/libsoxr.sed "$cmake_folder/correction.sed"; then
        rm -rf "$cmake_folder"
        cp -R "$source" "$cmake_folder"
        sed -i -f tools/bundle/libsoxr.sed "$cmake_folder/src/fft4g32.c"
        cp tools/bundle/libsoxr.sed "$cmake_folder/correction.sed"
    fi
    install -D -m 644 tools/bundle/libsoxr.sed "$prefix/notices/libsoxr/fft4g32.c.sed"
}
