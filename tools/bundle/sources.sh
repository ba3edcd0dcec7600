# Outside code for the bundles: from Debian's source packages, or from the user's own folder.
# shellcheck shell=sh disable=SC2034 # libraries.sh uses the variables

cache=${WEND_BUNDLE_CACHE:-build-bundle/cache}
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)

# private_apt TYPE SUITE ARGUMENT...: apt-get for one suite, on the Debian mirror that this machine
# uses. TYPE is deb or deb-src. The lists are in the cache, so the machine's own stay as they are.
private_apt() (
    state=$cache/apt/$1-$2
    type=$1 suite=$2
    shift 2
    apt() {
        apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- \
            -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" \
            -o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)" "$@"
    }
    # A mirror drops a version when the next arrives, so the lists last a day.
    if [ -z "$(find "$state/updated" -mtime -1 2>/dev/null)" ]; then
        # shellcheck disable=SC2016 # apt expands it
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | head -n 1)
        [ -n "$mirror" ] || fail "apt knows no Debian mirror here. Run apt-get update, or name" \
            "a folder of unpacked sources in WEND_BUNDLE_SOURCES: see docs/shipping.md."
        mkdir -p "$state/lists/partial" "$state/archives/partial"
        echo "$type $mirror $suite main" >"$state/sources.list"
        apt update --error-on=any && touch "$state/updated" || exit
    fi
    apt "$@"
)

# download_source NAME FOLDER: unpacks a source package of Debian 13 with its patches, most of which
# are security fixes. Apt checks the archives against the mirror's signed lists.
download_source() (
    flock 8
    [ ! -d "$2" ] || return 0
    echo "Fetching the source of $1"
    work=$2.partial
    rm -rf "$work"
    mkdir -p "$work/tree"
    cd "$work" || exit
    private_apt deb-src trixie source --only-source --download-only --tar-only "$1"
    private_apt deb-src trixie source --only-source --download-only --diff-only "$1"
    tar -xf ./*.orig.tar.*[zZ2] -C tree --strip-components=1 --no-same-owner
    tar -xf ./*.debian.tar.* -C tree --no-same-owner
    sed 's/#.*//' tree/debian/patches/series 2>/dev/null | while read -r patch _; do
        [ -z "$patch" ] || patch -s -d tree -p1 -i "debian/patches/$patch"
    done
    mv tree "$2"
    rm -rf "$work"
) 8>"$cache/sources.lock"

# find_source NAME: sets $source to its folder, and $version to words that identify it.
find_source() {
    if [ -n "${WEND_BUNDLE_SOURCES:-}" ]; then
        for source in "$WEND_BUNDLE_SOURCES/$1" "$WEND_BUNDLE_SOURCES/$1"-*; do
            [ -d "$source" ] || continue
            source=$(cd "$source" && pwd)
            version="the folder $(basename "$source")"
            return
        done
    fi
    source=$cache/sources/$1
    [ -d "$source" ] || download_source "$1" "$source"
    version="Debian's source package $(sed '1!d; s/ (/ /; s/).*//' "$source/debian/changelog")"
}
