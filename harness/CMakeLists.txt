add_library(sumscan_interface INTERFACE)
target_include_directories(sumscan_interface INTERFACE include)
target_link_libraries(sumscan_interface INTERFACE CUDA::cudart_static)

set(generated ${PROJECT_BINARY_DIR}/generated)

# The suites are compiled in, so that the program runs from anywhere.
file(GLOB suites CONFIGURE_DEPENDS suites/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suites})
set(entries "")
foreach(suite IN LISTS suites)
  get_filename_component(name ${suite} NAME_WE)
  file(READ ${suite} text)
  string(APPEND entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/built_in_suites.inc CONTENT "@entries@" @ONLY)

# Flags are recorded without the ones that hold paths.
string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
string(REGEX REPLACE "(-isystem )?[^ ]*/[^ ]*" "" cuda_flags "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${config}}")
string(REGEX REPLACE "(-isystem )?[^ ]*/[^ ]*" "" host_flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}")
string(STRIP "${cuda_flags}" cuda_flags)
string(STRIP "${host_flags}" host_flags)
configure_file(${PROJECT_SOURCE_DIR}/cmake/build_info.hpp.in ${generated}/build_info.hpp @ONLY)
add_custom_target(sumscan_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${generated}/commit.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/commit.cmake
  BYPRODUCTS ${generated}/commit.inc
  COMMENT "Recording the commit"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(sumscan_harness STATIC ${sources})
add_dependencies(sumscan_harness sumscan_commit)
target_include_directories(sumscan_harness PRIVATE . ${generated})
target_link_libraries(sumscan_harness
  PUBLIC sumscan_interface
  PRIVATE sumscan_cccl benchmark::benchmark CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
          Threads::Threads ${CMAKE_DL_LIBS})
# The reference's error-free steps must not be fused.
set_source_files_properties(check/oracle.cu PROPERTIES
  COMPILE_OPTIONS "--fmad=false;-Xcompiler=-ffp-contract=off,${OpenMP_CXX_FLAGS}")
