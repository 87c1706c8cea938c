# shellcheck shell=bash
# What the scripts in this folder share. Sourcing it moves to the top of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Nothing is built twice here, so what only helps the next build or a debugger is left out.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false

# shellcheck disable=SC2034
{
    NO_STD=(landmark-common landmark waymark waymark-crowd waymark-tilecache waymark-dynamic)
    LIBRARIES=("${NO_STD[@]}" waymark-scene waymark-grid)
}

step() { printf '\n=== [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"; }

# Runs cargo with clippy as the compiler of our crates, which spares a second pass over the dependencies.
linted() { RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings cargo "$@"; }

# Runs a command with our crates unoptimised, for tests that are shorter than their builds.
unoptimised() { CARGO_PROFILE_DEV_OPT_LEVEL=0 "$@"; }

# Installs those of the Debian packages that are missing.
install_packages() {
    local sudo=()
    dpkg -s "$@" >/dev/null 2>&1 && return
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# Puts Node and the wasm-bindgen tools that match Cargo.lock on the PATH.
install_wasm_tools() {
    local version
    version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
    rustup target add wasm32-unknown-unknown
    command -v node >/dev/null || install_packages nodejs
    PATH=$PWD/target/tools/bin:$PATH
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && return
    unoptimised cargo install --quiet --debug --root target/tools \
        "wasm-bindgen-cli@$version" --bin wasm-bindgen --bin wasm-bindgen-test-runner
}
