include(respawnlabDependencies.cmake)

add_library(respawnlab_core STATIC src/checks.cpp src/fleet.cpp src/frame.cpp src/kernels.cpp
            src/respawn.cpp src/save_clock.cpp src/state.cpp src/taken_places.cpp)
add_library(respawnlab::core ALIAS respawnlab_core)
respawnlab_settings(respawnlab_core)
respawnlab_fuzzed(respawnlab_core)
set_target_properties(respawnlab_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON
                      UNITY_BUILD OFF)
# A game's own -ffast-math must not reach the rules: they rely on NaN and on the order of sums.
target_compile_options(respawnlab_core PRIVATE -fno-fast-math -ffp-contract=off)
# Highway includes the vector kernels from this header, which would hide them from warnings, lint
# and coverage.
target_compile_options(respawnlab_core PRIVATE
  $<$<CXX_COMPILER_ID:Clang>:--no-system-header-prefix=hwy/foreach_target.h>)
target_include_directories(respawnlab_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_link_libraries(respawnlab_core PUBLIC glm::glm PRIVATE hwy::hwy)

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
