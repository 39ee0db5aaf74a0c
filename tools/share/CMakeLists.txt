# What is installed under share/ for shells, editors and man.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(GNUInstallDirs)
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES uvasim.bash DESTINATION ${share}/bash-completion/completions RENAME uvasim)
install(FILES uvasim.fish DESTINATION ${share}/fish/vendor_completions.d)
# Debian's zsh looks in the first folder under /usr, and in the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES uvasim.zsh DESTINATION ${share}/zsh/${folder} RENAME _uvasim)
endforeach()

# The program writes the rest. It cannot if it is for another machine.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(page ${CMAKE_CURRENT_BINARY_DIR}/uvasim.1)
add_custom_command(OUTPUT ${page} COMMAND uvasim show --man-page > uvasim.1 DEPENDS uvasim)
install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

foreach(kind scenario platform design part plan)
  set(schema ${CMAKE_CURRENT_BINARY_DIR}/${kind}.schema.json)
  add_custom_command(OUTPUT ${schema} COMMAND uvasim schema ${kind} --output ${schema}
    DEPENDS uvasim VERBATIM)
  list(APPEND schemas ${schema})
endforeach()
install(FILES ${schemas} DESTINATION ${share}/uvasim/schemas)

add_custom_target(uvasim_manuals ALL DEPENDS ${page} ${schemas})
