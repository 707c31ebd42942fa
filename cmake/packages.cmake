# The target 'package': a tar archive, and a Debian package where the tools for one exist.

set(CPACK_GENERATOR TGZ)
find_program(SUMSCAN_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(SUMSCAN_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The sumscan developers")
set(CPACK_PACKAGE_VENDOR "The sumscan developers")
set(CPACK_PACKAGE_DESCRIPTION "A benchmark harness with CUB, Thrust and cuBLAS baselines, and a kernel library.")
set(CPACK_PACKAGE_FILE_NAME sumscan-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
# CPack matches whole paths, so each pattern starts at the root. Folders above and below it may have any name.
string(REGEX REPLACE "[][.*+?^$()|\\]" "\\\\\\0" root "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
    "^${root}/(\\.git|\\.venv|build|build-[^/]*|dist|figures|analysis/build|examples/build|examples/paper/build)(/|$)"
    "^${root}/(.*/)?(__pycache__|\\.[a-z]+_cache|[^/]*\\.egg-info)(/|$)")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(SUMSCAN_BUILD_HARNESS)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libbenchmark-dev, libfmt-dev, zlib1g-dev")  # for linking sumscan::harness
  # Not a dependency, since dpkg does not know of a toolkit from NVIDIA's installer, conda or pip.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libcublas-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR})
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, python3-venv")
endif()

include(CPack)
