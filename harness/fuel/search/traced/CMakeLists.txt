# What `respawnlab fuzz --rules` loads. Its runner brings ASan's runtime, and the command the tracers.
include(${PROJECT_SOURCE_DIR}/core/respawnlabDependencies.cmake)
file(GLOB sources CONFIGURE_DEPENDS rule_sets.cpp ../../model/*.cpp
     ${PROJECT_SOURCE_DIR}/core/src/*.cpp)
add_library(traced MODULE ${sources})
respawnlab_settings(traced)
set_target_properties(traced PROPERTIES OUTPUT_NAME respawnlab-traced CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(${PROJECT_SOURCE_DIR}/core/src/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(traced PRIVATE ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/core/src)
target_compile_options(traced PRIVATE -O1 -fno-fast-math -fsanitize=address -fsanitize-coverage=trace-pc,trace-cmp)
target_link_libraries(traced PRIVATE harness_io glm::glm hwy::hwy)
foreach(hook pc cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 cmpf cmpd)
  target_link_options(traced PRIVATE LINKER:--wrap=__sanitizer_cov_trace_${hook})
endforeach()
target_link_options(traced PRIVATE LINKER:-Bsymbolic)
add_dependencies(respawnlab traced)
install(TARGETS traced LIBRARY DESTINATION ${private_dir})
