find_package(cereal CONFIG REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/encodedstream.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
set(RESPAWNLAB_FMT fmt::fmt CACHE STRING "Or fmt::fmt-header-only, if fmt is built for another standard library")

# harness_library(NAME SOURCES PATTERN... USES LIBRARY...)
# The presets compile each as one file, which more than halves the time.
function(harness_library name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "SOURCES;USES")
  file(GLOB sources CONFIGURE_DEPENDS ${its_SOURCES})
  add_library(harness_${name} STATIC ${sources})
  respawnlab_settings(harness_${name})
  target_include_directories(harness_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(harness_${name} PUBLIC ${its_USES})
  set_target_properties(harness_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON)
endfunction()

harness_library(io SOURCES io/*.cpp
                USES ${RESPAWNLAB_FMT} FastFloat::fast_float nlohmann_json::nlohmann_json ${CSV_LIBRARY})
harness_library(engine SOURCES engine/*.cpp USES harness_io)
harness_library(report SOURCES report/*.cpp USES harness_engine pugixml::pugixml)
harness_library(isolate SOURCES isolate/*.cpp USES harness_io cereal::cereal ${CMAKE_DL_LIBS})
harness_library(model SOURCES fuel/model/*.cpp USES harness_io respawnlab::core)
harness_library(scenario SOURCES fuel/scenario/*.cpp USES harness_model harness_engine)
harness_library(oracle SOURCES fuel/oracle/*.cpp USES harness_scenario)
harness_library(candidate SOURCES fuel/candidate/*.cpp USES harness_oracle harness_isolate)
harness_library(search SOURCES fuel/search/*.cpp USES harness_candidate harness_report)
harness_library(equivalence SOURCES equivalence/*.cpp USES harness_scenario)
set_target_properties(harness_equivalence PROPERTIES EXCLUDE_FROM_ALL ON)  # only tests and a fuzz target use it
add_subdirectory(play)
add_subdirectory(warfare)

target_include_directories(harness_io SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
respawnlab_fuzzed(harness_model)
if(RESPAWNLAB_FUZZ_COVERAGE)
  # Apart, so that a fuzz target can link its own copy.
  set_source_files_properties(fuel/scenario/scenario_reader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
if(RESPAWNLAB_FUZZ_ENGINE)
  # The fuzz targets link these. Compiled with their folder, each would bring all of it.
  set_source_files_properties(fuel/search/mutator.cpp fuel/search/system.cpp isolate/comparisons.cpp
                              isolate/process.cpp isolate/tools.cpp isolate/wrappers.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
# A user's library calls these.
target_link_options(harness_isolate INTERFACE LINKER:--undefined=__wrap_memmove
                    LINKER:--undefined=__wrap___sanitizer_cov_trace_pc)
# A run spends little of its time in these, so a user's first build matters more than their speed.
foreach(library harness_isolate harness_report harness_search)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
# ASan follows frame pointers from an allocation, through the wrappers, to the user's line.
target_compile_options(harness_isolate PRIVATE -fno-omit-frame-pointer -fsized-deallocation -ftls-model=initial-exec)
# To Clang, a C function's type is never the C++ one that it is called through.
target_compile_options(harness_candidate PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)

foreach(file respawnlab/candidate.h unfixed.c.in fixed.c.in driver/driver.c driver/protocol.h ../../isolate/clocks.c)
  cmake_path(GET file STEM variable)
  file(READ fuel/candidate/${file} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS fuel/candidate/${file})
endforeach()
configure_file(fuel/candidate/sources.cpp.in sources.cpp @ONLY)
target_sources(harness_candidate PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sources.cpp)

if(NOT RESPAWNLAB_TOOL)
  return()
endif()
find_package(CLI11 CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(command SHARED ${sources})
respawnlab_settings(command)
set_target_properties(command PROPERTIES OUTPUT_NAME respawnlab-command CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(command PRIVATE RESPAWNLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(command PRIVATE harness_search harness_epsilon harness_replay harness_soak harness_warfare CLI11::CLI11)
# Commands only parse and print, so a user's first build matters more than their speed.
target_compile_options(command PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(respawnlab main.cpp)
respawnlab_settings(respawnlab)
target_link_libraries(respawnlab PRIVATE command)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/respawnlab)
set_property(TARGET respawnlab APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${from_program}")
install(TARGETS respawnlab command LIBRARY DESTINATION ${private_dir})
install(FILES fuel/candidate/respawnlab/candidate.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/respawnlab)

# The fuzz presets have their own targets for the rule sets.
if(NOT RESPAWNLAB_FUZZ_ENGINE)
  add_subdirectory(fuel/search/traced)
endif()
