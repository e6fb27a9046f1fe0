find_package(benchmark CONFIG REQUIRED)
set(CMAKE_UNITY_BUILD OFF)  # or one job could be inlined into another

# One source, built twice: as the game would build it, and with all that a compiler gives for free.
add_library(baseline_scalar OBJECT baseline.cpp)
add_library(baseline_native OBJECT baseline.cpp stream.cpp)
foreach(way scalar native)
  respawnlab_settings(baseline_${way})
  target_compile_definitions(baseline_${way} PRIVATE BASELINE=${way})
  target_include_directories(baseline_${way} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(baseline_${way} PRIVATE respawnlab::core)
endforeach()
target_compile_options(baseline_native PRIVATE -O3 -march=native -ffp-contract=fast -ffast-math)
# -ffast-math drops the finiteness test, which only helps the baseline. Clang would object.
target_compile_options(baseline_native PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:-Wno-unknown-warning-option;-Wno-nan-infinity-disabled>")

add_executable(respawnlab-bench main.cpp frame.cpp frame_work.cpp race.cpp search.cpp death.cpp save.cpp
               pileup.cpp candidate.cpp tools.cpp)
respawnlab_settings(respawnlab-bench)
# A candidate's clocks are the harness's.
target_link_options(respawnlab-bench PRIVATE LINKER:--export-dynamic)
# With sanitizers it is built only for its warnings.
target_compile_options(respawnlab-bench PRIVATE $<$<CONFIG:Sanitized>:-O0>)
target_link_libraries(respawnlab-bench PRIVATE baseline_scalar baseline_native harness_candidate harness_trace
                      harness_roads harness_warfare benchmark::benchmark)
if(TARGET race_game)
  target_sources(respawnlab-bench PRIVATE physics.cpp)
  target_compile_definitions(respawnlab-bench PRIVATE RESPAWNLAB_HAS_BULLET)
  target_link_libraries(respawnlab-bench PRIVATE race_game)
endif()

# It only prints, so a user's first build matters more than its speed.
add_executable(respawnlab-bench-report report.cpp)
respawnlab_settings(respawnlab-bench-report)
target_compile_options(respawnlab-bench-report PRIVATE -O0)
target_link_libraries(respawnlab-bench-report PRIVATE harness_report)

if(RESPAWNLAB_TOOL)
  add_dependencies(respawnlab respawnlab-bench respawnlab-bench-report)
  install(TARGETS respawnlab-bench respawnlab-bench-report RUNTIME DESTINATION ${private_dir})
endif()

if(RESPAWNLAB_TESTS)
  # Each benchmark checks its answers before it is timed. Only that check is tested here.
  add_test(NAME bench.answers
           COMMAND respawnlab-bench --benchmark_min_time=0.001 "--benchmark_filter=-/1048576$")
  set_tests_properties(bench.answers PROPERTIES LABELS unsanitized)
endif()
