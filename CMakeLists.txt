cmake_minimum_required(VERSION 3.25)
project(respawnlab VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Benchmarking and fuzzing harness for game respawn and death logic")

# A game that fetches this project gets core alone.
option(RESPAWNLAB_TOOL "Build the respawnlab command" ${PROJECT_IS_TOP_LEVEL})
option(RESPAWNLAB_TESTS "Build the tests" OFF)
if(RESPAWNLAB_TOOL)
  find_package(benchmark CONFIG QUIET)
endif()
option(RESPAWNLAB_BENCH "Build the benchmarks, which `respawnlab bench` runs" ${benchmark_FOUND})
option(RESPAWNLAB_WERROR "Treat warnings as errors" OFF)
set(RESPAWNLAB_FUZZ_ENGINE "" CACHE STRING "Link flags of a fuzzing engine; builds the fuzz targets")
set(RESPAWNLAB_FUZZ_COVERAGE "" CACHE STRING "Compile flags for the code that guides the fuzzer")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(PROJECT_IS_TOP_LEVEL)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "")
  endif()
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include(GNUInstallDirs)
set(private_dir ${CMAKE_INSTALL_LIBDIR}/respawnlab)  # the command's parts

# Every step rounds to a float, in the order written and with nothing fused, so that all compilers
# and instruction sets give the same bits. These come after a game's own flags, and override them.
if(MSVC)
  set(exact_arithmetic /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  if(CMAKE_CXX_COMPILER_ARCHITECTURE_ID STREQUAL "X86")
    list(APPEND exact_arithmetic /arch:SSE2)
  endif()
  set(warnings /W3 $<$<BOOL:${RESPAWNLAB_WERROR}>:/WX>)
else()
  set(exact_arithmetic -fno-fast-math -ffp-contract=off)
  # 32-bit x86 would use the x87, which keeps more bits. Compilers for other processors refuse these.
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag("-msse2 -mfpmath=sse" RESPAWNLAB_HAS_SSE2)
  if(RESPAWNLAB_HAS_SSE2)
    list(APPEND exact_arithmetic -msse2 -mfpmath=sse)
  endif()
  # Designated initialisers leave members at their defaults on purpose.
  set(warnings -Wall -Wextra -Wconversion -Wno-missing-field-initializers
      $<$<BOOL:${RESPAWNLAB_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND warnings -Wno-restrict)  # fires inside GCC 12's std::string
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # It fires on any function that takes a temporary and returns a reference, even one into a cache.
    list(APPEND warnings -Wno-dangling-reference)
  endif()
endif()

function(respawnlab_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE ${exact_arithmetic} ${warnings})
endfunction()

# Only what is under test guides the fuzzer: the checks around it would only slow it down.
function(respawnlab_fuzzed target)
  target_compile_options(${target} PRIVATE ${RESPAWNLAB_FUZZ_COVERAGE})
endfunction()

add_subdirectory(core)
if(RESPAWNLAB_TOOL OR RESPAWNLAB_TESTS OR RESPAWNLAB_BENCH OR RESPAWNLAB_FUZZ_ENGINE)
  add_subdirectory(harness)
endif()
if(RESPAWNLAB_BENCH)
  find_package(Bullet QUIET)
endif()
if(RESPAWNLAB_TESTS OR (RESPAWNLAB_BENCH AND BULLET_FOUND))
  add_subdirectory(core/examples/race)
  respawnlab_settings(race_game)
  respawnlab_settings(race)
endif()
if(RESPAWNLAB_TESTS)
  enable_testing()
  add_subdirectory(props)
endif()
if(RESPAWNLAB_TESTS OR RESPAWNLAB_FUZZ_ENGINE)
  add_subdirectory(fuzz)
endif()
if(RESPAWNLAB_BENCH)
  add_subdirectory(bench)
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
  install(FILES LICENSE TYPE DOC RENAME copyright)  # where Debian looks for it
  install(DIRECTORY docs TYPE DOC)
  # What the manual links to and its examples read, at the same paths as in a checkout.
  install(DIRECTORY corpus/defects corpus/files corpus/reports corpus/tuning corpus/warfare
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/corpus)
  install(DIRECTORY core/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/core)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The respawnlab authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The compilers build candidates, and the headers are for games that link core.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++, libglm-dev, libhwy-dev")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    # For the build i386. The unversioned package conflicts with the Arm cross compiler.
    execute_process(COMMAND gcc -dumpversion OUTPUT_VARIABLE gcc_major OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", g++-${gcc_major}-multilib")
  endif()
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19, libclang-rt-19-dev, patch")  # for `fuzz`, and the README
  include(CPack)
endif()
