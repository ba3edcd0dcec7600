# A Wine of the project's own, with no screen, no downloads and none of the machine's sound devices.
# shellcheck shell=sh
export WINEPREFIX="$PWD/build-bundle/wine" WINEDEBUG=-all DISPLAY='' LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,wineoss.drv='
export PULSE_SERVER="unix:$WINEPREFIX/no-server" ALSA_CONFIG_PATH=/dev/null
mkdir -p "$WINEPREFIX"
