# Sourced by the other scripts: the Debian and Ubuntu packages that Tessera needs, and how to get them.
# Elsewhere, or with TESSERA_CONDA=1, they come from conda-forge into build/conda.
# "a|b" is one package that releases name differently.

library_packages=(
    g++ cmake ninja-build ccache
    libglm-dev libtbb-dev libhwy-dev libembree-dev libeigen3-dev libfmt-dev libstb-dev libcli11-dev nlohmann-json3-dev
    libpng-dev libjpeg-dev libwebp-dev libtiff-dev liblcms2-dev fonts-dejavu-core
    libdeflate-dev libgdal-dev libexpat1-dev libfast-float-dev libzip-dev libdraco-dev libmeshoptimizer-dev
)
build_packages=(
    "${library_packages[@]}" pkg-config
    qt6-base-dev "qt6-svg-dev|libqt6svg6-dev" "libqt6opengl6-dev|qt6-base-dev" qt6-qpa-plugins
    libepoxy-dev libgl-dev libegl1 libegl-mesa0 libgl1-mesa-dri
)
test_packages=(
    qt6-image-formats-plugins xvfb xauth libosd-dev libassimp-dev glslang-tools ffmpeg gdal-bin fonts-noto-core
    python3-dev pybind11-dev python3-numpy python3-pytest
)
clang_packages=(clang "libclang-rt-dev|libclang-rt-14-dev")
bench_packages=(time libbenchmark-dev libtinyobjloader-dev git)
lint_packages=("${bench_packages[@]}" clang-format clang-tidy python3)

is_debian() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

mamba_program() {
    command -v micromamba || command -v mamba
}

uses_conda() {
    [[ -n ${TESSERA_CONDA:-} ]] || { ! is_debian && mamba_program >/dev/null; }
}

if uses_conda; then
    export CONDA_PREFIX=$PWD/build/conda
    export PATH=$CONDA_PREFIX/bin:$PATH CMAKE_PREFIX_PATH=$CONDA_PREFIX
    # The system's libraries were built for another C++ library than conda-forge's.
    export LDFLAGS="-Wl,-rpath,$CONDA_PREFIX/lib ${LDFLAGS:-}"
    # conda-forge's PROJ does not find its database by itself, and GDAL would then know few projections.
    export PROJ_DATA=$CONDA_PREFIX/share/proj
fi

make_conda_environment() {
    cmp --silent environment.yml "$CONDA_PREFIX/environment.yml" && return
    if ! mamba_program >/dev/null; then
        echo "TESSERA_CONDA needs micromamba or mamba. Install one of them." >&2
        return 1
    fi
    echo "Installing what Tessera needs from conda-forge into $CONDA_PREFIX." >&2
    "$(mamba_program)" create --yes --prefix "$CONDA_PREFIX" --file environment.yml >&2
    cp environment.yml "$CONDA_PREFIX"
}

# conda_tools FOLDER PACKAGE...: installs there, once, what Debian 12 lacks or has too old.
conda_tools() {
    [[ -f $1/packages && $(<"$1/packages") == "${*:2}" ]] && return
    mamba_program >/dev/null || { echo "Install micromamba, which is needed to fetch ${*:2}." >&2; return 1; }
    "$(mamba_program)" create --yes --quiet --prefix "$PWD/$1" --channel conda-forge "${@:2}" >&2
    echo "${*:2}" >"$1/packages"
}

is_installed() {
    local name
    for name in ${1//|/ }; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] && return 0
    done
    return 1
}

first_available() {
    local name
    for name in ${1//|/ }; do
        [[ -n $(apt-cache madison "$name") ]] && break
    done
    echo "$name"
}

install_packages() {
    if uses_conda; then
        make_conda_environment
        return
    elif ! is_debian; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Install micromamba, or the equivalents of: $*" >&2
        return
    fi
    local package missing=() names=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing missing packages${as_root:+ through sudo}: ${missing[*]%%|*}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    for package in "${missing[@]}"; do
        names+=("$(first_available "$package")")
    done
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${names[@]}" >&2
}
