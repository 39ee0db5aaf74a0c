# CPack runs this on the files of each package, before it packs them.

set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})

if(CPACK_GENERATOR STREQUAL DEB)
  file(GLOB pages ${prefix}/share/man/man?/*)
  foreach(page IN LISTS pages)
    execute_process(COMMAND gzip -9 --no-name ${page} COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
else()
  # The tarball is for people without root, so it brings the libraries that a minimal Debian lacks.
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/uvasim RESOLVED_DEPENDENCIES_VAR libraries
    PRE_INCLUDE_REGEXES "^lib(archive|fmt|icu|sqlite3|systemc|xml2|yaml-cpp)" PRE_EXCLUDE_REGEXES .)
  file(COPY ${libraries} DESTINATION ${prefix}/${CPACK_UVASIM_BUNDLE_FOLDER} FOLLOW_SYMLINK_CHAIN)
endif()
