# A process has one simulation of its own, so each resolution of time takes a run.
uvasim_test(uvasim::uvasim)
foreach(femtoseconds 1 1000000)
  add_test(NAME api/parts/${femtoseconds}fs COMMAND test_api_parts)
  set_tests_properties(api/parts/${femtoseconds}fs PROPERTIES ENVIRONMENT FEMTOSECONDS=${femtoseconds})
endforeach()
