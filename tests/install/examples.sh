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

# heard FROM TO: how many of the bytes of demo.wav between these seconds are not 0.
heard() {
    dd if=demo.wav bs=38400 skip="${1/./}" count=$((${2/./} - ${1/./})) status=none | tr -d '\0' | wc -c
}

check_dungeon() {
    needs tar
    compile "$examples/dungeon/dungeon.c" $(pkg-config --cflags --libs wend) -pthread -o dungeon
    export LD_LIBRARY_PATH=$lib
    cp "$examples/dungeon/dungeon.tar" .
    ./dungeon dungeon.tar demo.wav <"$examples/dungeon/demo.input" >out 2>errors
    diff /dev/null errors
    sed 's/.* s  //' out | uniq | xargs |
        diff <(echo Crypt: explore Crypt: fight Keep: fight Crypt: fight) -
    test "$(heard 1.0 2.0)" -gt 300000
    test "$(heard 5.1 5.3)" -gt 60000    # the menu's click
    test "$(heard 7.5 8.0)" = 0          # and then its silence
    test "$(heard 10.5 11.0)" = 0        # out of the menu, with the music's slider down
    test "$(heard 11.2 11.4)" -gt 60000  # which leaves the effects
    test "$(heard 14.0 15.0)" -gt 300000 # crossing to the next level

    sed 's/harp: /lyre: /; s/volume: 0.6/volume: 0.4/' "$examples/dungeon/crypt.yaml" >crypt.yaml
    tar -rf dungeon.tar crypt.yaml
    rm crypt.yaml
    printf 'restore\nwait 1\n' | ./dungeon dungeon.tar demo.wav >out 2>errors
    has "no longer has the track 'harp'" errors
    has 'Crypt: fight' out
    test "$(heard 0.5 1.0)" -gt 150000

    head -c 20000 dungeon.tar >short.tar
    refuses 'bed.ogg|kit.flac' ./dungeon short.tar none.wav </dev/null
}

check_attached() {
    pkg-config --exists sdl2 || exit 77
    compile -DDEBUG "$examples/sdl.c" $(pkg-config --cflags --libs wend-serve sdl2) -o shared
    compile -DDEBUG "$examples/sdl.c" $(pkg-config --cflags --libs sdl2 wend) -o static \
        $(pkg-config --static --libs wend-serve | sed "s|-lwend-serve|$lib/libwend-serve.a|")
    export LD_LIBRARY_PATH=$lib SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy MIXER_PORT=-1
    export SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
    for game in shared static; do
        "./$game" "$examples/walk.yaml" stop >out
        has '^mixer http://127.0.0.1:[0-9]+/$' out
    done
}

check_python() {
    needs python3
    export LD_LIBRARY_PATH=$lib
    python3 "$examples/embed.py" "$examples/walk.yaml" $'auto on\ngo yard' walk.wav >out
    sed -n 's/^melody plays //p' out | xargs | diff <(echo F4 E4 F4 C4 D4 E4) -
    test "$(wc -c <walk.wav)" = $((44 + 4 * 48000 * 4))
    test "$(tr -d '\0' <walk.wav | wc -c)" -gt 100000
    sed 's/^  melody:/  tune:/' "$examples/walk.yaml" >edited.yaml
    PYTHONPATH=$examples python3 -B -c 'import sys, embed
print(*embed.Engine("edited.yaml").restore(embed.Engine(sys.argv[1]).save()))' "$examples/walk.yaml" >out
    has "no longer has the track 'melody'" out
    refuses 'nowhère' python3 "$examples/embed.py" "$examples/walk.yaml" 'go nowhère' none.wav
}

check_csharp() {
    needs mcs
    export LD_LIBRARY_PATH=$lib
    mcs -warnaserror -out:game.exe "$examples"/csharp/*.cs
    sed 's/yard/cour-été/' "$examples/walk.yaml" >walk.yaml
    mono game.exe walk.yaml 'go cour-été' >out
    sed -nE 's/^melody plays (.*), key (.*), at (.*) Hz/\1:\2:\3/p' out | xargs |
        diff <(echo F4:65:349 E4:64:330 F4:65:349 C4:60:262 D4:62:294 E4:64:330) -
    has '^saved in [0-9]{4} characters$' out
    has '^Perfect: 60 points$' out
    has '^reached cour-été$' out
    has '^ended at 112 BPM in C major$' out
    has '^peak [1-9][0-9]%$' out
    refuses 'nowhère' mono game.exe walk.yaml 'go nowhère'
}

# If this fails after a change to the headers, run ./dev keys. It also holds the size of each struct
# in C# to its size in C.
check_csharp_binding() {
    needs python3
    local headers=$prefix/include/wend
    python3 "$examples/csharp/generate.py" "$headers" | diff "$examples/csharp/Native.cs" -
    nm -D --defined-only "$lib/libwend.so" | grep -o 'wend_[a-z_0-9]*' | while read -r name; do
        has " $name\(" "$examples/csharp/Native.cs"
    done
    needs mcs
    local c='' csharp=''
    while read -r name; do
        c+="printf(\"$name %zu\\n\", sizeof(Wend$name));"
        csharp+="System.Console.WriteLine(\"$name \" + Wend.Calls.SizeOf<Wend.$name>());"
    done < <(grep -hoP --exclude=serve.h '^typedef struct Wend\K\w+(?= \{)' "$headers"/*.h)
    csharp=${csharp/Wend.Event>/Wend.NativeEvent>}
    echo "class Sizes { static void Main() { ${csharp/Wend.Name>/Wend.NameInfo>} } }" >sizes.cs
    echo "int main(void) { $c }" |
        compile -include stdio.h -include wend/wend.h -x c - $(pkg-config --cflags wend) -o sizes
    mcs -out:sizes.exe sizes.cs "$examples"/csharp/{Native,Wend}.cs
    mono sizes.exe | diff <(./sizes) -
}
