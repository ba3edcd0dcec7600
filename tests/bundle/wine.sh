# A Wine of the project's own, which asks for no screen and offers no downloads.
# shellcheck shell=sh
export WINEPREFIX="$PWD/build-bundle/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export DISPLAY='' LC_ALL=C.UTF-8
mkdir -p "$WINEPREFIX"
