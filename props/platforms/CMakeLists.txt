# Core as a game's own project builds it, with its tests for any platform. ci/cross and the
# workflow's MSVC job use this.
cmake_minimum_required(VERSION 3.25)
project(platforms C CXX)
enable_testing()
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)  # which must not hide the C interface

# A folder with Highway's source, GoogleTest's, and the headers of glm, fmt, fast_float and
# RapidJSON. Without it, glm and Highway must be installed, and the model is left out.
set(LIBRARIES "" CACHE PATH "The sources of the libraries")
if(LIBRARIES)
  include_directories(SYSTEM ${LIBRARIES})
  add_library(glm INTERFACE)
  add_library(hwy STATIC ${LIBRARIES}/hwy/targets.cc ${LIBRARIES}/hwy/per_target.cc)
  set_target_properties(hwy PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
add_subdirectory(${root} respawnlab)

# These two have the compiler's default arithmetic, as a game has.
add_executable(pinned_drive pinned_drive.cpp)
target_include_directories(pinned_drive PRIVATE ${root})
target_link_libraries(pinned_drive PRIVATE respawnlab::core)
add_test(NAME pinned_drive COMMAND pinned_drive)

add_executable(coast ${root}/core/examples/coast.c)
target_link_libraries(coast PRIVATE respawnlab_c)
set_target_properties(respawnlab_c PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME coast COMMAND coast)
set_tests_properties(coast PROPERTIES PASS_REGULAR_EXPRESSION "Car 1 drowns, and respawns at x = 110")

if(NOT LIBRARIES)
  return()
endif()
file(GLOB model ${root}/harness/fuel/model/*.cpp)
# The last includes windows.h, whose macros would break any after it.
set(harness io/line_reader io/text fuel/scenario/generator fuel/scenario/player fuel/scenario/scenario_reader
    fuel/scenario/scenario_writer equivalence/equivalence)
list(TRANSFORM harness REPLACE .+ ${root}/harness/\\0.cpp)
add_library(model STATIC ${model} ${harness})
target_compile_definitions(model PUBLIC FMT_HEADER_ONLY)
get_directory_property(exact_arithmetic DIRECTORY ${root} DEFINITION exact_arithmetic)
target_compile_options(model PUBLIC ${exact_arithmetic} PRIVATE -O1)
target_include_directories(model PUBLIC ${root} $<$<PLATFORM_ID:Windows>:${PROJECT_SOURCE_DIR}/windows>)
target_link_libraries(model PUBLIC respawnlab::core)

set(gtest ${LIBRARIES}/googletest)
add_executable(equality ${root}/props/examples/fuel/equivalence_test.cpp
               ${root}/props/examples/core/game_loop_test.cpp ${root}/props/examples/core/spread_test.cpp
               ${gtest}/src/gtest-all.cc ${gtest}/src/gtest_main.cc)
target_compile_options(equality PRIVATE -O0)
target_include_directories(equality SYSTEM PRIVATE ${gtest} ${gtest}/include)
target_link_libraries(equality PRIVATE model)
set_target_properties(model equality PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME equality COMMAND equality --gtest_brief=1)
