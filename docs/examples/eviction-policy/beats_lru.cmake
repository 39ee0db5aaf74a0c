# On the study `oversubscription`, `refault` must take under half of LRU's time.
foreach(policy lru refault)
  execute_process(COMMAND ${PROGRAM} run oversubscription --set driver.eviction=${policy} --json -
    OUTPUT_VARIABLE result COMMAND_ERROR_IS_FATAL ANY)
  string(JSON time GET "${result}" time_ns)
  string(REGEX MATCH "^[0-9]+" ${policy} ${time})
endforeach()

message(STATUS "lru takes ${lru} ns, and refault ${refault} ns")
math(EXPR twice "2 * ${refault}")
if(NOT twice LESS lru)
  message(FATAL_ERROR "refault does not halve the time")
endif()
