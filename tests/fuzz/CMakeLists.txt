# Each fuzzer's seeds, among them every input that once failed.
get_property(fuzzers GLOBAL PROPERTY UVASIM_FUZZERS)
foreach(name IN LISTS fuzzers)
  add_test(NAME fuzz/${name}
    COMMAND fuzz_${name} -seed_inputs=@$<TARGET_FILE:fuzz_${name}>.seeds -runs=0)
endforeach()
