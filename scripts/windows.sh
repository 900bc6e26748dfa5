# Sourced by the scripts that build for Windows with MinGW, from the project's folder. For Debian.
# Debian has few libraries for MinGW, so the rest are built from its sources, which takes half an hour the first time.

folder=build/windows
source scripts/foreign.sh

triplet=x86_64-w64-mingw32
project=$PWD
root=$PWD/$folder/root
unpacked=$PWD/$folder/tessera-$(project_version)-windows
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
cross=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64
    -DCMAKE_C_COMPILER=$triplet-gcc-posix -DCMAKE_CXX_COMPILER=$triplet-g++-posix -DCMAKE_RC_COMPILER=$triplet-windres
    -DCMAKE_INSTALL_PREFIX="$root" -DCMAKE_PREFIX_PATH="$root;/usr/$triplet"
    -DQT_HOST_PATH=/usr -DQT_HOST_PATH_CMAKE_DIR="/usr/lib/$(gcc -dumpmachine)/cmake")
header_packages=(lib{glm,fast-float,eigen3,cli11}-dev nlohmann-json3-dev)
export PKG_CONFIG_LIBDIR=$root/lib/pkgconfig

# dependency SOURCE_PACKAGE[/RELEASE] BUILDER OPTIONS...
# The builder is called once, with the options, in the package's sources. Its licence is kept for the ZIP.
dependency() {
    local name=${1%/*} build=$PWD/$folder/${1%/*}
    [[ -f $build.done ]] && return
    private_apt amd64 source --only-source "$name/$([[ $1 == */* ]] && echo "${1#*/}" || echo "$release")"
    (
        cd "$folder/downloads/$name"-*/
        "${@:2}"
        install -D -m 644 debian/copyright "$root/licences/$name.txt"
    )
    touch "$build.done"
}

with_cmake() {
    local sources
    sources=$(find . -maxdepth 2 -name CMakeLists.txt -printf '%d %h\n' | sort -n | sed -n '1s/^[0-9]* //p')
    cmake -S "$sources" -B "$build" "${cross[@]}" "$@"
    cmake --build "$build" --target install
}

with_meson() {
    printf '%s\n' '[binaries]' "c = '$triplet-gcc-posix'" "ar = '$triplet-ar'" "windres = '$triplet-windres'" \
        '[host_machine]' "system = 'windows'" "cpu_family = 'x86_64'" "cpu = 'x86_64'" "endian = 'little'" >"$build.ini"
    meson setup "$build" --cross-file "$build.ini" --buildtype release --prefix "$root" --libdir lib "$@"
    meson install -C "$build"
}

# This version of libdeflate has no CMake project.
as_libdeflate() {
    $triplet-gcc-posix -O2 -I. -c lib/*.c lib/x86/*.c
    $triplet-ar rcs "$root/lib/libdeflate.a" ./*.o
    cp libdeflate.h "$root/include"
}

# Debian leaves out the headers of Wintab, which are not free. A pen then works as a mouse. Without Direct2D,
# Qt lacks its optional DirectWrite font database, and would still link to it.
as_qt() {
    sed -Ei 's/QT_CONFIG\((tabletevent|directwrite3)\)/0/; s/QT_FEATURE_tabletevent/FALSE/' \
        src/plugins/platforms/windows/{*.cpp,*.h,CMakeLists.txt}
    with_cmake "$@"
}

# Embree takes GCC on Windows for Microsoft's compiler, and gives it options that are only for Linux. GCC does not align
# the stack for AVX there, though it assumes so.
as_embree() {
    sed -i 's/${CMAKE_CXX_COMPILER_FRONTEND_VARIANT} MATCHES "GNU"/MINGW/' CMakeLists.txt
    sed -Ei '/ -z | -pie|FORTIFY/d' common/cmake/gnu.cmake
    sed -i 's/embree\.rc//' kernels/CMakeLists.txt # windres cannot read UTF-16
    with_cmake -DCMAKE_CXX_FLAGS=-Wa,-muse-unaligned-vector-move "$@"
}

# Tessera needs one class of Qt SVG, which compiles with any Qt 6.
as_svg_generator() {
    cmake -S "$project/resources/install/windows/svg_generator" -B "$build" "${cross[@]}" -DSOURCES="$PWD/src/svg"
    cmake --build "$build" --target install
}

build_dependencies() {
    install_packages "${build_packages[@]}" g++-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev qt6-base-dev-tools meson
    if [[ ! -d $root ]]; then
        private_apt amd64 download "${header_packages[@]}"
        for package in "$folder"/downloads/*.deb; do dpkg-deb --extract "$package" "$folder/headers"; done
        mv "$folder/headers/usr" "$root"
    fi
    dependency libpng1.6 with_cmake -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF -DPNG_STATIC=OFF
    dependency libjpeg-turbo with_cmake -DENABLE_STATIC=OFF -DWITH_{SIMD,TURBOJPEG}=OFF
    dependency qt6-base as_qt -DFEATURE_optimize_size=ON -DINPUT_opengl=dynamic \
        -DFEATURE_{network,sql,dbus,xml,concurrent,icu,zstd,glib,printsupport,vulkan,freetype,direct2d,pdf}=OFF
    dependency qt6-svg/trixie as_svg_generator
    dependency libwebp with_cmake -DBUILD_SHARED_LIBS=ON \
        -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
    dependency expat with_cmake -DEXPAT_DTD=OFF -DEXPAT_BUILD_{TESTS,EXAMPLES,TOOLS,DOCS}=OFF
    dependency tiff with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF
    dependency libdeflate as_libdeflate
    dependency libzip with_cmake -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF
    dependency meshoptimizer with_cmake
    dependency fmtlib with_cmake -DFMT_TEST=OFF -DFMT_DOC=OFF
    dependency highway with_cmake -DBUILD_TESTING=OFF -DHWY_ENABLE_{TESTS,EXAMPLES,CONTRIB}=OFF
    dependency onetbb with_cmake -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
    dependency draco with_cmake -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' -DDRACO_JS_GLUE=OFF
    dependency lcms2 with_meson
    dependency libepoxy/trixie with_meson -Dtests=false -Degl=no -Dglx=no -Dx11=false
    dependency embree as_embree -DEMBREE_MAX_ISA=NONE -DEMBREE_ISA_{SSE2,AVX,AVX2}=ON \
        -DEMBREE_{ISPC_SUPPORT,TUTORIALS,IGNORE_CMAKE_CXX_FLAGS,FILTER_FUNCTION,ISA_SSE42,ISA_AVX512}=OFF \
        -DEMBREE_GEOMETRY_{QUAD,CURVE,SUBDIVISION,USER,INSTANCE,GRID,POINT}=OFF -DEMBREE_TASKING_SYSTEM=TBB
}

# Configures Tessera with these further options. GDAL gives only its headers, and is loaded if the user has it.
configure_for_windows() {
    build_dependencies
    cmake -S . -B "$folder/build" "${cross[@]}" -DCMAKE_CROSSCOMPILING_EMULATOR=wine -DTESSERA_WERROR=ON \
        -DFETCHCONTENT_SOURCE_DIR_STB=/usr/include/stb -DGDAL_INCLUDE_DIR=/usr/include/gdal -DGDAL_LIBRARY=gdal.dll "$@"
}

# copy_with_imports TO FILE...: copies each, and the libraries that it imports, apart from those of Windows.
copy_with_imports() {
    local file name place
    for file in "${@:2}"; do
        [[ $file == "$1"/* ]] || $triplet-strip -o "$1/${file##*/}" "$file"
        for name in $($triplet-objdump -p "$file" | sed -n 's/^\s*DLL Name: //p'); do
            for place in "$root/bin" "$(dirname "$($triplet-g++-posix -print-libgcc-file-name)")" /usr/$triplet/lib; do
                [[ -f $1/$name || ! -f $place/$name ]] || copy_with_imports "$1" "$place/$name"
            done
        done
    done
}

# Builds build/packages/tessera-VERSION-windows.zip, and leaves what it holds in $unpacked.
package_for_windows() {
    configure_for_windows
    cmake --build "$folder/build" --target tessera
    local name=${unpacked##*/} package
    mkdir -p build/packages
    rm -rf "$unpacked" "build/packages/$name.zip"
    cmake --install "$folder/build" --component application --strip --prefix "$unpacked"
    for package in platforms/qwindows imageformats/qjpeg; do
        install -D -s --strip-program=$triplet-strip "$root/plugins/$package.dll" "$unpacked/$package.dll"
    done
    # The last three are loaded only for a file that needs them.
    copy_with_imports "$unpacked" "$unpacked"/{tessera.exe,*/*.dll} "$root"/bin/lib{tiff,lcms2,zip}*.dll

    cp -r "$root/licences" "$unpacked"
    rm -f "$unpacked/licences/opensubdiv.txt" # only the tests have it
    for package in "${header_packages[@]}" libstb-dev fonts-dejavu-core libz-mingw-w64 mingw-w64-common gcc-mingw-w64-base; do
        cp "/usr/share/doc/$package/copyright" "$unpacked/licences/$package.txt"
    done
    # Debian's files refer to these by name.
    cp -rL /usr/share/common-licenses "$unpacked/licences"
    cp resources/install/windows/licences.txt "$unpacked/licences/README.txt"
    (cd "$folder/downloads" && ls -- *.dsc) | sed 's/\.dsc$//; s/_/ /; /^opensubdiv/d' >>"$unpacked/licences/README.txt"
    (cd "$folder" && cmake -E tar cf "$project/build/packages/$name.zip" --format=zip "$name")
}
