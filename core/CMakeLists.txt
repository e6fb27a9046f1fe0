include(respawnlabDependencies.cmake)

add_library(respawnlab_core STATIC src/c_api.cpp src/checks.cpp src/fleet.cpp src/frame.cpp
            src/kernels.cpp src/respawn.cpp src/save_clock.cpp src/state.cpp)
add_library(respawnlab::core ALIAS respawnlab_core)
respawnlab_settings(respawnlab_core)
respawnlab_fuzzed(respawnlab_core)
set_target_properties(respawnlab_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON
                      UNITY_BUILD OFF)
# So that a game with aligned vectors in all its code can still call core through c_api.h.
target_compile_options(respawnlab_core PRIVATE -UGLM_FORCE_DEFAULT_ALIGNED_GENTYPES)
# Or an unoptimised build could link the game's copies of glm's functions, made with other settings.
target_compile_definitions(respawnlab_core PRIVATE GLM_FORCE_INLINE)
if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  target_compile_options(respawnlab_core PRIVATE /FIarithmetic.h)  # its pragma must precede glm
elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # On Windows, GCC takes the stack for aligned to AVX's vectors when it is not (its bug 54412).
  target_compile_options(respawnlab_core PRIVATE -Wa,-muse-unaligned-vector-move)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT MSVC)
  # Highway includes the vector kernels from this header, which would hide them from warnings, lint
  # and coverage.
  target_compile_options(respawnlab_core PRIVATE --no-system-header-prefix=hwy/foreach_target.h)
endif()
target_include_directories(respawnlab_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_link_libraries(respawnlab_core PUBLIC glm::glm PRIVATE hwy::hwy)

# c_api.h as a shared library, for languages that load one. It is built only when asked for.
add_library(respawnlab_c SHARED EXCLUDE_FROM_ALL src/c_api.cpp)
respawnlab_settings(respawnlab_c)
set_target_properties(respawnlab_c PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON CXX_VISIBILITY_PRESET default
                      INTERPROCEDURAL_OPTIMIZATION OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(respawnlab_c PRIVATE -UGLM_FORCE_DEFAULT_ALIGNED_GENTYPES)
target_include_directories(respawnlab_c INTERFACE include)
target_link_libraries(respawnlab_c PRIVATE respawnlab_core)

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/respawnlab)
  write_basic_package_version_file(respawnlabConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(TARGETS respawnlab_core EXPORT respawnlabTargets)
  install(DIRECTORY include/ TYPE INCLUDE)
  install(EXPORT respawnlabTargets NAMESPACE respawnlab:: DESTINATION ${config_dir})
  install(FILES respawnlabConfig.cmake respawnlabDependencies.cmake
          ${CMAKE_CURRENT_BINARY_DIR}/respawnlabConfigVersion.cmake DESTINATION ${config_dir})
endif()
