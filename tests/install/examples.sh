# The installed examples, built against the installed library as their own comments say.
# shellcheck shell=bash disable=SC2154,SC2046 # `run` sets the folders; pkg-config prints words

compile() {
    cc -std=c11 -Wall -Wextra -Wpedantic -Werror "$@"
}

# The corridor in D dorian, and its mirror.
expect_the_walk() {
    sed 's/.* s: //' "$1" | xargs |
        diff <(echo G4 F4 G4 D4 E4 reached yard F4 F4 E4 D4 G4 F4 reached hall G4) -
}

check_shared() {
    compile -D_XOPEN_SOURCE=700 "$examples/embed.c" $(pkg-config --cflags --libs wend) -o embed
    LD_LIBRARY_PATH=$lib ./embed >out
    expect_the_walk out
}

check_static() {
    local libraries
    libraries=$(pkg-config --static --libs wend)
    # All of it, so that no library that it needs can be missing from wend.pc.
    # shellcheck disable=SC2086
    compile "$examples/embed.c" $(pkg-config --cflags wend) -o embed \
        -Wl,--whole-archive "$lib/libwend.a" -Wl,--no-whole-archive ${libraries/-lwend/}
    ./embed >out
    expect_the_walk out
}

check_cpp() {
    needs c++
    c++ -x c++ "$examples/embed.c" $(pkg-config --cflags --libs wend) -o embed
    LD_LIBRARY_PATH=$lib ./embed >out
    expect_the_walk out
}

# OpenMP's workers are told to spin for ever, so they are sure to be running at the unloading.
check_unload() {
    compile -D_XOPEN_SOURCE=700 "$here/unload.c" $(pkg-config --cflags wend) -ldl -o host
    LD_LIBRARY_PATH=$lib OMP_NUM_THREADS=2 OMP_WAIT_POLICY=active ./host
}

check_stems() {
    wend render "$examples/stems/score.yaml" --script "$examples/stems/score.script" --bars 1 \
        -o score.wav 2>errors
    diff /dev/null errors
    test "$(tr -d '\0' <score.wav | wc -c)" -gt 100000
}

check_sdl() {
    pkg-config --exists sdl2 || exit 77
    compile "$examples/sdl.c" $(pkg-config --cflags --libs wend sdl2) -o game
    export LD_LIBRARY_PATH=$lib SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy
    export SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
    local commands=$'tempo 1000\nauto on\ngo yard\nend over 3 bars'
    ./game "$examples/walk.yaml" "$commands" >out
    has '^perfect, streak 6$' out
    has '^reached yard$' out
    SDL_AUDIODRIVER=disk SDL_DISKAUDIODELAY=0 SDL_DISKAUDIOFILE=sound \
        ./game "$examples/walk.yaml" "$commands"
    test "$(tr -d '\0' <sound | wc -c)" -gt 100000
    refuses nowhere ./game "$examples/walk.yaml" 'go nowhere'
}

check_python() {
    needs python3
    export LD_LIBRARY_PATH=$lib
    python3 "$examples/embed.py" "$examples/walk.yaml" $'auto on\ngo yard' walk.wav >out
    sed -n 's/^melody plays //p' out | xargs | diff <(echo F4 E4 F4 C4 D4 E4) -
    test "$(wc -c <walk.wav)" = $((44 + 4 * 48000 * 4))
    test "$(tr -d '\0' <walk.wav | wc -c)" -gt 100000
    refuses 'nowhère' python3 "$examples/embed.py" "$examples/walk.yaml" 'go nowhère' none.wav
}

check_csharp() {
    needs mcs
    export LD_LIBRARY_PATH=$lib
    mcs -warnaserror -out:game.exe "$examples"/csharp/*.cs
    sed 's/yard/cour-été/' "$examples/walk.yaml" >walk.yaml
    mono game.exe walk.yaml 'go cour-été' >out
    sed -nE 's/^melody plays key (.*) at (.*) Hz/\1:\2/p' out | xargs |
        diff <(echo 65:349 64:330 65:349 60:262 62:294 64:330) -
    has '^Perfect: 60 points$' out
    has '^reached cour-été$' out
    has '^ended at 112 BPM$' out
    has '^peak [1-9][0-9]%$' out
    refuses 'nowhère' mono game.exe walk.yaml 'go nowhère'
}
