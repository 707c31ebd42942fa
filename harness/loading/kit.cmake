# Packs the kit into the program: see kit.hpp. Without Boost.Context or g++, it has no emulator.

include(emulator/flags.cmake)
list(JOIN sumscan_emulator_flags [[", "]] emulator_flags)
list(JOIN sumscan_cuda_headers [[", "]] cuda_headers)

# A user's file is compiled for the same GPUs as the baselines.
set(architecture_flags ${CMAKE_CUDA_ARCHITECTURES})
list(TRANSFORM architecture_flags REPLACE "^(native|all|all-major)$" "-arch=\\1")
list(TRANSFORM architecture_flags REPLACE "^([0-9]+[a-z]?)-real$" "-gencode=arch=compute_\\1,code=sm_\\1")
list(TRANSFORM architecture_flags REPLACE "^([0-9]+[a-z]?)-virtual$" "-gencode=arch=compute_\\1,code=compute_\\1")
list(TRANSFORM architecture_flags REPLACE "^([0-9]+[a-z]?)$" "-gencode=arch=compute_\\1,code=[compute_\\1,sm_\\1]")
list(JOIN architecture_flags [[", "]] architecture_flags)
configure_file(loading/toolchain.hpp.in ${generated}/toolchain.hpp @ONLY)

set(engine "")
set(engine_in_archive "")
find_package(Boost 1.74 CONFIG)
# The archive comes first, so that a program that is copied to another machine needs no Boost there.
find_library(SUMSCAN_BOOST_CONTEXT NAMES libboost_context.a boost_context NAMES_PER_DIR HINTS ${Boost_DIR}/../..)
if(Boost_FOUND AND SUMSCAN_BOOST_CONTEXT AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_subdirectory(emulator EXCLUDE_FROM_ALL)
  set(engine sumscan_engine)
  set(engine_in_archive --directory $<TARGET_FILE_DIR:sumscan_engine> $<TARGET_FILE_NAME:sumscan_engine>)
endif()

set(folders handwritten baselines harness/include harness/emulator/include harness/emulator/translator)
list(TRANSFORM folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE packed CONFIGURE_DEPENDS ${patterns})
list(APPEND packed ${CMAKE_CURRENT_LIST_DIR}/in_module.hpp ${CMAKE_CURRENT_LIST_DIR}/module.map)

# The archive has no dates or owners, so that the same sources give the same program.
add_custom_command(OUTPUT ${generated}/kit.tar
  COMMAND tar --create --file ${generated}/kit.tar --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner
          --directory ${PROJECT_SOURCE_DIR} ${folders} harness/loading/in_module.hpp harness/loading/module.map
          ${engine_in_archive}
  DEPENDS ${packed} ${engine}
  COMMENT "Packing the kit"
  VERBATIM)
sumscan_add_part(sumscan_kit loading/kit_archive.cpp ${generated}/kit.tar)
target_compile_definitions(sumscan_kit PRIVATE "SUMSCAN_KIT=\"${generated}/kit.tar\"")
set_source_files_properties(loading/kit_archive.cpp PROPERTIES OBJECT_DEPENDS ${generated}/kit.tar)
