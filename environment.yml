# What Tessera needs, from conda-forge. `scripts/run` and `scripts/test` make it by themselves; see docs/install.md.
# The selectors are understood by micromamba and mamba.
name: tessera
channels:
  - conda-forge
  - nodefaults
platforms:
  - linux-64
  - linux-aarch64
  - osx-64
  - osx-arm64
  - win-64
dependencies:
  - cmake
  - ninja
  - ccache
  - pkg-config
  - git
  - sel(linux): gxx
  - sel(linux): binutils
  - sel(osx): cxx-compiler
  - sel(win): clangxx
  # The library
  - glm
  - tbb-devel
  - libhwy
  - embree
  - eigen
  - fmt
  - nlohmann_json
  - expat
  - fast_float
  - libpng
  - libjpeg-turbo
  - libdeflate
  - libwebp-base
  - libtiff
  - lcms2
  - libzip
  - font-ttf-dejavu-sans-mono
  - zlib
  - draco
  - meshoptimizer
  - libgdal-core
  - libgdal-netcdf
  - libgdal-jp2openjpeg
  # The application
  - qt6-main
  - epoxy
  - cli11
  - sel(linux): libgl-devel
  - sel(linux): libegl-devel
  # The tests
  - assimp
  - libopensubdiv
  - glslang
  - ffmpeg
  - python
  - pybind11
  - numpy
  - pytest
