# Run when installing: packs the folder ANALYSIS into ARCHIVE for pip, which cannot build from a read-only folder.

file(GLOB_RECURSE files RELATIVE "${ANALYSIS}/.." "${ANALYSIS}/*")
list(FILTER files EXCLUDE REGEX "__pycache__|\\.egg-info/|^analysis/(build|manual_tables)/")
file(REMOVE "${ARCHIVE}")  # an earlier install may have left it owned by root
execute_process(COMMAND ${CMAKE_COMMAND} -E tar czf "${ARCHIVE}" ${files}
                WORKING_DIRECTORY "${ANALYSIS}/.." COMMAND_ERROR_IS_FATAL ANY)
