find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_library(generators STATIC generators.cpp situations.cpp)
respawnlab_settings(generators)
target_compile_options(generators PUBLIC -O0)  # RapidCheck is slow to compile
target_link_libraries(generators PUBLIC harness_fuel harness_warfare rapidcheck GTest::gtest_main)

function(test_program name)
  add_executable(${name} ${ARGN})
  respawnlab_settings(${name})
  target_compile_definitions(${name} PRIVATE CORPUS="${PROJECT_SOURCE_DIR}/corpus")
  target_link_libraries(${name} PRIVATE generators)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  # A seed in RC_PARAMS comes later, and wins.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "RC_PARAMS=string_prepend:seed=1 ")
endfunction()

test_program(fuel_tests core_test.cpp corpus_test.cpp engine_test.cpp equivalence_test.cpp
             fuel_properties_test.cpp game_loop_test.cpp invariants_test.cpp mirror_test.cpp
             mutator_test.cpp respawn_test.cpp stateful_test.cpp thresholds_test.cpp)
test_program(input_tests roads_test.cpp scenario_test.cpp trace_test.cpp)
test_program(warfare_tests parameters_test.cpp warfare_properties_test.cpp warfare_test.cpp)
# Alone, because it replaces operator new.
test_program(allocation_tests allocation_test.cpp)

add_executable(released_game release/game.cpp)
respawnlab_settings(released_game)
target_include_directories(released_game PRIVATE ${PROJECT_SOURCE_DIR}/harness/fuel/candidate)
target_link_libraries(released_game PRIVATE respawnlab::core)

file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT RESPAWNLAB=$<TARGET_FILE:respawnlab>)
endforeach()
add_test(NAME specimens COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/fuzz/specimens/catalogue.py
         --sample --program $<TARGET_FILE:respawnlab>)
# These load a sanitizer of their own, limit the address space, or need the targets with no engine.
set_tests_properties(specimens cli.test_candidate cli.test_fuzz cli.test_real_fixes cli.test_limits cli.test_release
                     cli.test_signals PROPERTIES LABELS unsanitized)
