# With an engine, each fuzz_NAME.cpp is a fuzz target. Without one it gets a main() that replays
# files, so that the corpus is an ordinary test under any compiler.
add_library(fuzz_support STATIC support.cpp raw_frames.cpp)
respawnlab_settings(fuzz_support)
target_link_libraries(fuzz_support PUBLIC harness_fuel harness_warfare)

add_library(replay_main OBJECT replay_main.cpp)
respawnlab_settings(replay_main)

add_custom_target(fuzzers)
separate_arguments(engine UNIX_COMMAND "${RESPAWNLAB_FUZZ_ENGINE}")
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  respawnlab_settings(${name})
  target_link_libraries(${name} PRIVATE fuzz_support)
  add_dependencies(fuzzers ${name})
  if(engine)
    target_link_libraries(${name} PRIVATE ${engine})
    # A candidate's library calls the sanitizers and the fuzzer in the program that loads it.
    set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  else()
    target_link_libraries(${name} PRIVATE replay_main)
    set_target_properties(${name} PROPERTIES OUTPUT_NAME replay_${name})
    add_test(NAME corpus.${name} COMMAND ${name} ${PROJECT_SOURCE_DIR}/corpus/seeds/${name})
  endif()
endforeach()
