uvasim_test(uvasim_machine uvasim_report)
add_test(NAME models/interval COMMAND test_models [interval])
