# Builds, runs checks and counts them, for ./dev.
# shellcheck shell=sh

passed=0
failed=0

# count PASSED FAILED
count() {
    passed=$((passed + $1))
    failed=$((failed + $2))
}

# step NAME COMMAND...: one check that passes or fails as a whole.
step() {
    echo "== $1"
    shift
    if "$@"; then
        count 1 0
    else
        count 0 1
        return 1
    fi
}

# Runs a command, and shows its output, less the progress lines, only if it fails.
quietly() {
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" | grep -v '^\[[0-9]'
        return 1
    }
}

# configure FOLDER [OPTION...]
# An old folder is configured afresh, so that it finds what has been installed since.
configure() {
    [ ! -f "$1/build.ninja" ] || set -- --reconfigure "$@"
    quietly meson setup "$@"
}

build() {
    configure "$@" && quietly ninja -C "$1"
}

# Prints the numbers of test cases that passed and failed, from the summary of libcheck, unittest or
# TAP in each line of Meson's log. A program that has none, or that fails although its cases pass,
# counts as one.
count_cases() {
    awk 'function numbers(pattern) {
            split("", number)
            return match($0, pattern) && split(substr($0, RSTART, RLENGTH), number, /[^0-9]+/)
        }
        /"result": "SKIP"/ { next }
        {
            ok = /"result": "OK"/
            cases = ok; bad = 0
            if (numbers("Checks: [0-9]+, Failures: [0-9]+, Errors: [0-9]+")) {
                cases = number[2]; bad = number[3] + number[4]
            } else if (numbers("Ran [0-9]+ tests? in")) {
                cases = number[2]; bad = gsub(/\\n(FAIL|ERROR): /, "")
                if (numbers("skipped=[0-9]+")) cases -= number[2]
            } else if (numbers("\"stdout\": \"1\\.\\.[0-9]+")) {
                cases = number[3] - gsub(/# SKIP/, ""); bad = gsub(/\\nnot ok /, "")
            }
            passed += cases > bad ? cases - bad : 0
            failed += (bad || ok) ? bad : 1
        }
        END { print passed + 0, failed + 0 }' "$1"
}

# run_tests FOLDER [OPTION...]
run_tests() {
    step "Building in $1" build "$@" -Dtests=enabled -Dwerror=true || return 0
    log=$1/meson-logs/testlog.json
    : >"$log"
    status=0
    meson test -C "$1" --no-rebuild --print-errorlogs || status=$?
    counts=$(count_cases "$log")
    good=${counts% *}
    bad=${counts#* }
    [ "$status" = 0 ] || [ "$bad" != 0 ] || bad=1
    echo "Test cases in $1: $good pass, $bad fail"
    count "$good" "$bad"
}
