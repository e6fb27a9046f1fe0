find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(test_program name shards)
  add_executable(${name} ${ARGN})
  respawnlab_settings(${name})
  target_compile_options(${name} PRIVATE -O0)  # RapidCheck is slow to compile
  target_compile_definitions(${name} PRIVATE CORPUS="${PROJECT_SOURCE_DIR}/corpus")
  target_link_libraries(${name} PRIVATE harness_fuel harness_warfare rapidcheck GTest::gtest_main)
  math(EXPR last "${shards} - 1")
  foreach(shard RANGE ${last})
    add_test(NAME ${name}.${shard} COMMAND ${name} --gtest_brief=1)
    # A seed in RC_PARAMS comes later, and wins.
    set_tests_properties(${name}.${shard} PROPERTIES ENVIRONMENT_MODIFICATION "RC_PARAMS=string_prepend:seed=1 "
                         ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${shard}")
  endforeach()
endfunction()

# One program, so that the generators' templates are compiled once.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources allocation_test.cpp)
test_program(unit_tests 2 ${sources})
# Alone, because it replaces operator new.
test_program(allocation_tests 1 allocation_test.cpp)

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
