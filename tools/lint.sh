# The linters, for ./dev.
# shellcheck shell=sh

# sources TEST...: the project's files that pass those tests of find's.
sources() {
    find . \( -path './build*' -o -path ./.git \) -prune -o -type f \( "$@" \) -print | sort
}

check_format() {
    sources -name '*.[ch]' | xargs clang-format --dry-run --Werror
}

check_shell() {
    { sources -name '*.sh' && sources -perm -100 | xargs grep -lE '^#!/bin/(ba)?sh'; } |
        xargs shellcheck
}

check_python() {
    sources -name '*.py' | xargs flake8 --max-line-length 120 &&
        mypy --strict --no-site-packages --ignore-missing-imports --cache-dir build-lint/mypy \
            examples/*.py examples/*/*.py tools/*.py &&
        mypy --strict --no-site-packages --ignore-missing-imports --cache-dir build-lint/mypy \
            tools/idiom/*.py
}

check_javascript() {
    # A Node.js that is not Debian's does not look where Debian keeps eslint's modules.
    NODE_PATH=/usr/share/nodejs eslint --format unix --ext .js,.mjs lib/serve/web hosts/web tests/bundle/web &&
        tsc -p lib/serve/web && tsc -p hosts/web &&
        gather_playground build-lint/playground && tsc -p build-lint/playground
}

check_abi() {
    tools/abi.py check && tests/package/abi
}

# tidy OPTION...: checks the files that are named on standard input.
tidy() {
    # shellcheck disable=SC2016 # the inner shell expands them
    xargs -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c \
        'found=$(clang-tidy --quiet -p build-lint "$@" 2>&1) || { printf "%s\n" "$found"; exit 1; }' \
        tidy "$@"
}

# A file that tests compile too would be checked twice in one process, and the second time the
# analyzer no longer knows va_start().
keep_first_commands() {
    python3 -c 'import json, pathlib, sys
path = pathlib.Path(sys.argv[1], "compile_commands.json")
commands = {each["file"]: each for each in reversed(json.loads(path.read_text()))}
path.write_text(json.dumps(list(commands.values())))' "$1"
}

# The analyzer takes most of the time. At full depth it takes several times as long: ask for that
# with ANALYZER_MODE=deep.
check_tidy() {
    configure build-lint -Dtests=enabled && keep_first_commands build-lint || return
    status=0
    # The build has no commands for the examples, the tests of bundles, or the code for Windows, Godot or the web.
    sources -name '*.c' ! -path './tests/*' ! -path './examples/*' ! -path '*win32*' \
        ! -path './hosts/*' |
        tidy --extra-arg=-Xclang --extra-arg=-analyzer-config \
            --extra-arg=-Xclang "--extra-arg=mode=${ANALYZER_MODE:-shallow}" || status=1
    sources -name '*.c' -path './tests/*' ! -path './tests/bundle/*' |
        tidy '--checks=-clang-analyzer-*' || status=1
    # shellcheck disable=SC2046 # pkg-config prints words
    quietly clang-tidy --quiet examples/*.c examples/*/*.c -- -DDEBUG -Ilib/include \
        $(pkg-config --cflags sdl2) || status=1
    return "$status"
}
