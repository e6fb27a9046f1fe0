# Apart from the rules, so that only those guide a fuzzer.
set(checks invariants.cpp report.cpp system.cpp)
file(GLOB rules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM rules ${checks})
harness_library(warfare_rules SOURCES ${rules} USES harness_engine harness_isolate)
harness_library(warfare SOURCES ${checks} USES harness_warfare_rules harness_report)
# It only prints, and no fuzz target calls it.
set_source_files_properties(report.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
respawnlab_fuzzed(harness_warfare_rules)
foreach(library harness_warfare harness_warfare_rules)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()
