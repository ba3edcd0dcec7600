# Checks of the installed program, libraries, headers, man pages and completions.
# shellcheck shell=bash disable=SC2154 # `run` sets $prefix, $lib and $examples

commands() {
    wend --help | awk '/^Usage/ { on = 1 } /^  --version/ { exit } on && /^  [a-z]/ { print $1 }'
}

flags_of() {
    { wend "$1" --help | sed -nE 's/^  (-., )?(--[a-z-]+) .*/\2/p' && echo --help; } | sort
}

check_program() {
    ldd "$prefix/bin/wend" >libraries
    has "libwend.so.0 => $prefix/" libraries
    for song in "$examples"/*.yaml; do
        wend check "$song"
    done
    wend notes 1 --scale "C $prefix/share/wend/scales/slendro.scl"
    has json-schema.org "$prefix/share/wend/song.schema.json"
}

# exports LIBRARY HEADER...
exports() {
    sed 's|//.*||' "${@:2}" | grep -oE 'wend_[a-z_0-9]+\(' | tr -d '(' | sort >declared
    has '^wend_' declared
    nm -D --defined-only "$lib/$1.so" | awk '{ print $3 }' | sort | diff declared -
    nm -g --defined-only "$lib/$1.a" | awk 'NF == 3 && $3 !~ /^wend_/' | diff /dev/null -
}

check_symbols() {
    local headers
    mapfile -t headers < <(find "$prefix/include/wend" -name '*.h' ! -name serve.h)
    exports libwend "${headers[@]}"
    has wend_engine_render declared
}

# A library must leave the process's streams, signals and end to its host.
check_service_symbols() {
    exports libwend-serve "$prefix/include/wend/serve.h"
    nm -D --undefined-only "$lib/libwend-serve.so" |
        awk '$2 ~ /^(_*(exit|abort|f?printf|f?puts|perror)(_chk)?|std(out|err)|signal|sigaction)(@|$)/' |
        diff /dev/null -
}

check_headers() {
    needs c++
    local strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror "-I$prefix/include")
    cc -x c -std=c11 "${strict[@]}" "$prefix"/include/wend/*.h
    c++ -x c++ -std=c++11 "${strict[@]}" "$prefix"/include/wend/*.h
    for header in "$prefix"/include/wend/*.h; do
        [[ $header == */wend.h || $header == */serve.h ]] || has "<wend/${header##*/}>" "$prefix/include/wend/wend.h"
    done
}

check_man_pages() {
    needs mandoc
    mandoc -Tlint -Wwarning "$prefix"/share/man/man*/* >warnings || true
    sed '/missing date/d' warnings | diff /dev/null -
    mandoc -Tutf8 "$prefix/share/man/man1/wend.1" | sed 's/.\x08//g' >program
    for command in $(commands); do
        has "^ +wend $command" program
        for flag in $(flags_of "$command"); do
            has "$flag\\b" program
        done
    done
    mandoc -Tutf8 "$prefix/share/man/man5/wend-song.5" | sed 's/.\x08//g' >song
    has '^ +tempo +Beats a minute' song
    has '^ +tracks:$' song
    sed -n '/`\|](\|^ *|.*|$/p' song | diff /dev/null - # no Markdown is left
}

# Each of these prints what its shell offers for the last word of a line.

offers_of_bash() {
    bash -c '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _wend wend "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf "%s\n" "${COMPREPLY[@]}"' \
        "$prefix/share/bash-completion/completions/wend" wend "$@"
}

offers_of_fish() {
    # shellcheck disable=SC2016 # fish expands them
    HOME=$PWD fish --no-config -c 'source $argv[1]; complete -C "$argv[2]"' \
        "$prefix/share/fish/vendor_completions.d/wend.fish" "wend $*" | cut -f1
}

completes_in() {
    needs "$1"
    "offers_of_$1" "" | grep -v '^-' | sort | diff <(commands | sort) -
    for command in play import scales; do
        "offers_of_$1" "$command" -- | sort | diff <(flags_of "$command") -
    done
    "offers_of_$1" play --instrument mari | diff <(echo marimba) -
}

check_bash() {
    completes_in bash
}

check_fish() {
    completes_in fish
}

# zsh completes only on a terminal, so this stands in for the function that would.
check_zsh() {
    needs zsh
    # shellcheck disable=SC2016 # zsh expands them
    zsh -fc '_arguments() { print -rl -- "$@" }; words=(wend play ""); CURRENT=3; . "$0"' \
        "$prefix/share/zsh/site-functions/_wend" >specs
    sed -nE 's/^\*(--[a-z-]+)=?\[.*/\1/p' specs | sort | diff <(flags_of play) -
}

# Every word that is offered as a value must be one.
check_offered_values() {
    {
        echo 'sections:'
        offers_of_bash play --scale "" | awk '{ print "  s" NR ": {scale: " $0 "}" }'
        echo 'tracks:'
        paste <(offers_of_bash play --instrument "") <(offers_of_bash play --direction "") |
            awk '{ print "  t" NR ": {steps: 0, channel: 1, instrument: " $1 \
                (NF > 1 ? ", direction: " $2 : "") "}" }'
    } >song.yaml
    has 'scale: harmonic-minor' song.yaml
    has 'direction: pingpong' song.yaml
    has 't128: .*gunshot' song.yaml
    wend check song.yaml
}
