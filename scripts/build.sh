# Sourced by the other scripts, from the project's folder.

source scripts/packages.sh

project_version() {
    sed -En 's/^project\(Tessera VERSION ([0-9.]+).*/\1/p' CMakeLists.txt
}

# Runs a command while no other script is installing or building. Two builds in one folder would spoil each other's
# files. The lock is held by a subshell and what that starts, so it is free however those end.
with_build_lock() {
    mkdir -p build
    (
        if ! command -v flock >/dev/null; then
            echo "There is no flock program, so do not start another build until this one ends." >&2
        elif ! flock --nonblock 9; then
            echo "Waiting for another build to end." >&2
            flock 9
        fi
        "$@"
    ) 9>build/lock
}

configure_with_tests() {
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    # The module is tested with the Python that those packages are for, which no sanitizer is built into.
    local python=()
    [[ $1 != release ]] || python=(-DTESSERA_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(uses_conda && echo "$CONDA_PREFIX" || echo /usr)/bin/python3")
    cmake --preset "$1" -DTESSERA_BUILD_TESTS=ON "${python[@]}" ${CI:+-DTESSERA_WERROR=ON} "${@:2}"
}
