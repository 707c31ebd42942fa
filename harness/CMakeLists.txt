add_library(sumscan_interface INTERFACE)
target_include_directories(sumscan_interface INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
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

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
list(REMOVE_ITEM sources cli/main.cpp loading/kit_archive.cpp results/provenance.cpp)
list(FILTER sources EXCLUDE REGEX "^emulator/")
set(measuring ${sources})
set(bookkeeping ${sources})
set(bookkeeping_folders "^(cases|loading|results|running|reproduce|judge|explain|cli)/")
list(FILTER measuring EXCLUDE REGEX ${bookkeeping_folders})
list(FILTER bookkeeping INCLUDE REGEX ${bookkeeping_folders})
# The quick program can do without these.
set(other_operations ${measuring})
list(FILTER other_operations INCLUDE REGEX "^operations/.*\\.cu$")
list(FILTER other_operations EXCLUDE REGEX "/(sum|dot|inclusive_scan|exact_total)\\.cu$")
list(REMOVE_ITEM measuring ${other_operations})
sumscan_unite(other_operations operations 6 ${other_operations})
sumscan_add_part(sumscan_operations ${other_operations})
sumscan_add_part(sumscan_harness ${measuring})
sumscan_add_part(sumscan_bookkeeping ${bookkeeping} emulator/translator/source.cpp emulator/translator/translate.cpp)
# It records CUB's version, and stands apart so that another CCCL rebuilds nothing else here.
sumscan_add_part(sumscan_provenance results/provenance.cpp)
target_link_libraries(sumscan_provenance PRIVATE $<BUILD_INTERFACE:sumscan_cccl>)

foreach(part IN ITEMS sumscan_harness sumscan_operations sumscan_bookkeeping sumscan_provenance)
  add_dependencies(${part} sumscan_commit)
  target_include_directories(${part} PRIVATE . ${generated})
  # Users of an installed sumscan do not need the header-only libraries.
  target_link_libraries(${part} PRIVATE
    benchmark::benchmark $<BUILD_INTERFACE:CLI11::CLI11> fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    OpenMP::OpenMP_CXX Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
endforeach()
target_include_directories(sumscan_bookkeeping SYSTEM PRIVATE ${SUMSCAN_TOML_INCLUDE_DIR})
foreach(part IN ITEMS sumscan_harness sumscan_operations)
  target_compile_options(${part} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
endforeach()

# None of this runs while a call is timed or checked, so it can do with an optimiser that takes less time.
foreach(part IN ITEMS sumscan_bookkeeping sumscan_provenance)
  target_compile_options(${part} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endforeach()

# Most of the time of compiling these files goes on the same few headers, so those of a folder are compiled as one.
set_target_properties(sumscan_harness sumscan_bookkeeping PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  if(source MATCHES "^([a-z]+)/.*\\.cpp$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endif()
endforeach()

include(loading/kit.cmake)

sumscan_add_main(cli/main.cpp)
