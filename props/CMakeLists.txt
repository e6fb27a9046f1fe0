find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Each folder is one program. The other arguments are the libraries that it calls.
function(test_program folder)
  cmake_path(GET folder FILENAME part)
  cmake_path(GET folder PARENT_PATH kind)
  set(name ${part}_${kind})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  respawnlab_settings(${name})
  target_compile_options(${name} PRIVATE -O0)  # the code under test is optimised all the same
  target_compile_definitions(${name} PRIVATE CORPUS="${PROJECT_SOURCE_DIR}/corpus")
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gtest_main)
  add_test(NAME ${kind}.${part} COMMAND ${name} --gtest_brief=1)
  # A seed in RC_PARAMS comes later, and wins.
  set_tests_properties(${kind}.${part} PROPERTIES ENVIRONMENT_MODIFICATION "RC_PARAMS=string_prepend:seed=1 ")
endfunction()

test_program(examples/allocation harness_model)  # apart from core's others, since it replaces operator new
test_program(examples/core harness_model)
test_program(examples/engine harness_report)
test_program(examples/fuel harness_search harness_equivalence)
test_program(examples/play harness_soak harness_epsilon)
test_program(examples/race race_game harness_replay)
target_compile_definitions(race_examples PRIVATE RESPAWNLAB="$<TARGET_FILE:respawnlab>")
add_dependencies(race_examples respawnlab)
test_program(examples/warfare harness_warfare)
test_program(properties/fuel harness_search harness_equivalence rapidcheck)
test_program(properties/proofs harness_search rapidcheck)
# It loads candidates, which need ASan's hooks and the harness's wrappers.
target_link_options(proofs_properties PRIVATE -fsanitize=address -rdynamic)
# Each case compiles a candidate and forks, which a large quarantine makes slow.
set_property(TEST properties.proofs APPEND PROPERTY ENVIRONMENT_MODIFICATION
             "RC_PARAMS=string_prepend:max_success=40 " ASAN_OPTIONS=set:quarantine_size_mb=1)
test_program(properties/warfare harness_warfare rapidcheck)

add_executable(pinned_drive platforms/pinned_drive.cpp)
respawnlab_settings(pinned_drive)
target_include_directories(pinned_drive PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(pinned_drive PRIVATE respawnlab::core)
add_test(NAME pinned_drive COMMAND pinned_drive)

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
add_test(NAME specimens COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/corpus/fixes/catalogue.py
         --sample --program $<TARGET_FILE:respawnlab>)
# These load a sanitizer of their own, limit the address space, or need the targets with no engine.
set_tests_properties(specimens cli.test_candidate cli.test_fuzz cli.test_real_fixes cli.test_limits cli.test_release
                     cli.test_signals cli.test_proofs cli.test_shipping cli.test_core_in_a_game cli.test_manual
                     properties.proofs PROPERTIES LABELS unsanitized)
# Its trace is 70 MB, read eight times. Under the sanitizers, cli.test_race runs the same race.
set_tests_properties(examples.race PROPERTIES LABELS unsanitized)
