# The playground: the mixer page, with hosts/web/playground laid over it.
# shellcheck shell=sh

# gather_playground FOLDER: its sources, with CodeMirror, as they lie when they run. The folder
# keeps node_modules from one time to the next.
gather_playground() {
    mkdir -p "$1"
    if ! cmp -s hosts/web/playground/package-lock.json "$1/installed.json"; then
        cp hosts/web/playground/package.json hosts/web/playground/package-lock.json "$1/" &&
            quietly npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund &&
            cp hosts/web/playground/package-lock.json "$1/installed.json" || return
    fi
    rm -rf "$1/page"
    mkdir -p "$1/page/wend"
    cp lib/serve/web/*.js lib/serve/web/*.css lib/serve/web/*.svg schema/song.schema.json "$1/page/"
    rm "$1/page/http.js" "$1/page/event_worker.js"
    cp hosts/web/playground/*.js hosts/web/playground/*.css "$1/page/"
    cp -R hosts/web/index.js hosts/web/src "$1/page/wend/"
    cp hosts/web/playground/tsconfig.json "$1/"
}

# add_playground PACKAGE: makes the folder playground in a package that has its wend.wasm.
add_playground() {
    gathered=build-bundle/playground
    site=$1/playground
    gather_playground "$gathered"
    mkdir "$site"
    cp -R "$gathered/page" "$1/notices" "$site/"
    cp "$1/wend.wasm" "$site/page/wend/"
    quietly esbuild --bundle --minify --format=esm "$gathered/page/codemirror.js" \
        --outfile="$site/page/codemirror.js"
    for licence in "$gathered"/node_modules/*/LICENSE "$gathered"/node_modules/@*/*/LICENSE; do
        name=${licence#*/node_modules/}
        printf '== %s\n\n%s\n\n' "${name%/*}" "$(cat "$licence")"
    done >"$site/notices/codemirror.txt"
    sed -e '/href="page\/style.css"/r hosts/web/playground/head.html' \
        -e '/^<main>/r hosts/web/playground/panel.html' lib/serve/web/index.html >"$site/index.html"
    # The first is what a newcomer sees.
    node -e 'const texts = [...new Set(process.argv.slice(1))].map((path) => fs.readFileSync(path, "utf8"));
        console.log(JSON.stringify(texts))' examples/loops.yaml examples/*.yaml >"$site/page/examples.json"
}
