# Sourced by the scripts that build for another system, with `folder` set to where they work.

source scripts/build.sh

# apt-get on this system's own Debian mirrors, with sources too, but with lists of its own under `folder`.
# Nothing is installed, so it needs no privileges. The first argument is the architecture.
private_apt() {
    local state=$PWD/$folder/apt
    local options=(-qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::State=$state" -o "Dir::Cache=$state"
        -o Dir::State::status=/dev/null -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state"
        -o "APT::Sandbox::User=$(id -un)")
    if [[ ! -f $state/updated ]]; then
        mkdir -p "$state/lists/partial" "$state/archives/partial"
        # shellcheck disable=SC2016
        apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
            grep " $(. /etc/os-release && echo "$VERSION_CODENAME") main$" | sort -u | sed 'h; s/^/deb /p; g; s/^/deb-src /' >"$state/sources.list"
        sed -n 's/^deb \([^ ]*\) .*/deb-src \1 trixie main/p' "$state/sources.list" >"$state/trixie.list"
        apt-get "${options[@]}" update
        touch "$state/updated"
    fi
    mkdir -p "$folder/downloads"
    (cd "$folder/downloads" && apt-get "${options[@]}" "${@:2}")
}

# Builds the fingerprint program for this system, and keeps what it prints in `folder`/native.txt.
print_native_fingerprints() {
    with_build_lock configure_with_tests release >&2
    with_build_lock cmake --build --preset release --target fingerprints >&2
    build/release/tests/fingerprints/fingerprints >"$folder/native.txt"
}
