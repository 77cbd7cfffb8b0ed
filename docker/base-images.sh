#!/usr/bin/env bash
# Makes base images on a Debian host that reaches package mirrors but no image registry.
# Toolchains come from Debian, conda-forge and (Go) the host, laid out as in the official images.
#
#   docker/base-images.sh [LANGUAGE...]
#
# Run it as root, with docker, mmdebstrap, micromamba and go on PATH. An image that exists is kept.
# IMAGE_PREFIX and CA_BUNDLE replace the defaults below.
set -euo pipefail
umask 022

prefix=${IMAGE_PREFIX:-curator-base}
bundle=${CA_BUNDLE:-/etc/ssl/certs/ca-certificates.crt}
recipes=$(dirname "$(readlink -f "$0")")/base
known=(python c cpp javascript typescript go rust java)

# The image that each one is built on. One with no recipe of its own is another name for it.
declare -A parent=(
    [c]=python [cpp]=c [javascript]=c [typescript]=javascript [go]=c [rust]=c [java]=python
)
declare -A conda_packages=(
    [javascript]="nodejs=24"
    [rust]="--no-deps rust=1.96 rust-std-$(uname -m)-unknown-linux-gnu=1.96"
    [java]="openjdk=21 maven=3.9 gradle=8"
)

fail() { echo "base-images.sh: $*" >&2; exit 1; }
image() { echo "$prefix/$1:latest"; }
exists() { docker image inspect "$(image "$1")" >/dev/null 2>&1; }
need() { command -v "$1" >/dev/null || fail "$1 is needed, and is not on PATH"; }

# Adds a language to `missing`, after whatever it is built on.
plan() {
    if [[ " ${missing[*]} " == *" $1 "* ]] || exists "$1"; then return; fi
    if [[ -v parent[$1] ]]; then plan "${parent[$1]}"; fi
    missing+=("$1")
}

# Runs a step, and shows its output only if it fails.
quietly() {
    local log
    log=$(mktemp -p "$scratch")
    "$@" >"$log" 2>&1 || { tail -n 40 "$log" >&2; fail "failed: $*"; }
}

fetch_debian() {
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ $mirror ]] || fail "apt knows no Debian mirror; run apt-get update first"
    quietly mmdebstrap --variant=apt --dpkgopt=force-unsafe-io \
        --include=python3,python3-venv,git,patch,ca-certificates \
        bookworm "$scratch/python/debian.tar" "$mirror"
    install -m 644 "$bundle" "$scratch/python/host-ca.pem"
}

fetch_toolchains() {
    local language packages
    for language in "${missing[@]}"; do
        [[ -v conda_packages[$language] ]] || continue
        read -ra packages <<<"${conda_packages[$language]}"
        quietly micromamba create --yes --override-channels --channel conda-forge \
            --prefix "$scratch/$language/toolchain" --relocate-prefix "/opt/$language" \
            "${packages[@]}"
        rm -rf "$scratch/$language"/toolchain/share/{doc,man}
    done
}

build() {
    echo "making $(image "$1")" >&2
    if [[ ! -d $recipes/$1 ]]; then
        docker tag "$(image "${parent[$1]}")" "$(image "$1")"
        return
    fi
    cp -r "$recipes/$1/." "$scratch/$1"
    quietly docker build --force-rm --network host --tag "$(image "$1")" \
        --build-arg "PARENT=$(image "${parent[$1]:-python}")" "$scratch/$1"
}

wanted=("${@:-${known[@]}}")
for language in "${wanted[@]}"; do
    [[ " ${known[*]} " == *" $language "* ]] || fail "no language '$language'; choose from: ${known[*]}"
done
need docker
docker version >/dev/null 2>&1 || fail "no Docker engine answers"

missing=()
for language in "${wanted[@]}"; do plan "$language"; done

scratch=$(mktemp -d)
trap 'wait; rm -rf "$scratch"' EXIT
for language in "${missing[@]}"; do
    mkdir "$scratch/$language"
    if [[ $language == python ]]; then need mmdebstrap; fi
    if [[ $language == go ]]; then need go; fi
    if [[ -v conda_packages[$language] ]]; then need micromamba; fi
done

# The toolchains download while the Debian images are made.
fetch_toolchains &
fetching=$!
for language in "${missing[@]}"; do
    if [[ $language == python ]]; then fetch_debian; fi
    if [[ $language == go ]]; then cp -rL "$(go env GOROOT)" "$scratch/go/toolchain"; fi
    if [[ -v conda_packages[$language] && $fetching ]]; then
        wait "$fetching"
        fetching=
    fi
    build "$language"
done

printf 'docker:\n  build_network: host\n  base_images:\n'
for language in "${wanted[@]}"; do echo "    $language: $(image "$language")"; done
