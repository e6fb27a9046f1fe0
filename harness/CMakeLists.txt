find_package(cereal CONFIG REQUIRED)
find_package(date CONFIG REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/encodedstream.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(GEOGRAPHIC_LIBRARY GeographicLib REQUIRED)
set(RESPAWNLAB_FMT fmt::fmt CACHE STRING "Or fmt::fmt-header-only, if fmt is built for another standard library")

# A library of the sources that match `patterns`. The other arguments are what it may use.
function(harness_library name patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(harness_${name} STATIC ${sources})
  respawnlab_settings(harness_${name})
  target_include_directories(harness_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(harness_${name} PUBLIC ${ARGN})
  set_target_properties(harness_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON)
  # The presets compile the files of each folder as one, which more than halves the time.
  set_target_properties(harness_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME group)
    # Folders that are always linked together, and use the same templates, share a unit.
    string(REGEX REPLACE "^(candidate|directed|scenario)$" fuel group ${group})
    string(REGEX REPLACE "^(soak|trace)$" replay group ${group})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

harness_library(io io/*.cpp ${RESPAWNLAB_FMT} FastFloat::fast_float nlohmann_json::nlohmann_json ${CSV_LIBRARY})
harness_library(engine engine/*.cpp harness_io)
harness_library(report report/*.cpp harness_engine pugixml::pugixml)
harness_library(isolate isolate/*.cpp harness_io cereal::cereal ${CMAKE_DL_LIBS})
set(checks warfare/generator.cpp warfare/invariants.cpp warfare/system.cpp)
file(GLOB rules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} warfare/*.cpp)
list(REMOVE_ITEM rules ${checks})
harness_library(warfare_under_test "${rules}" harness_report)
harness_library(warfare "${checks}" harness_warfare_under_test)
harness_library(fuel_under_test "fuel/model/*.cpp;fuel/trace/*.cpp;fuel/soak/road*.cpp"
                harness_report harness_isolate respawnlab::core date::date ${GEOGRAPHIC_LIBRARY})
set(patterns *.cpp candidate/*.cpp directed/*.cpp fuzz/*.cpp invariants/*.cpp replay/*.cpp scenario/*.cpp
             soak/soak*.cpp soak/journey.cpp soak/trip.cpp)
list(TRANSFORM patterns PREPEND fuel/)
harness_library(fuel "${patterns}" harness_fuel_under_test Threads::Threads)
target_include_directories(harness_io SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})

# In one unit with the invariants, a tick is inlined from end to end.
set_source_files_properties(fuel/run.cpp PROPERTIES UNITY_GROUP invariants)
# Apart, so that a fuzz target can link its own copy.
set_source_files_properties(fuel/scenario/scenario_reader.cpp PROPERTIES UNITY_GROUP reader)
# A user's library calls these.
target_link_options(harness_isolate INTERFACE LINKER:--undefined=__wrap_memmove,--undefined=__wrap_time
                    LINKER:--undefined=__wrap___sanitizer_cov_trace_pc)

# Only what is under test guides the fuzzer.
respawnlab_fuzzed(harness_fuel_under_test)
respawnlab_fuzzed(harness_warfare_under_test)
# A quick build is worth more than the speed of these.
target_compile_options(harness_report PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitized>:-O0>)
target_compile_options(harness_isolate PRIVATE $<$<CONFIG:Sanitized>:-O0>)
foreach(library harness_warfare harness_warfare_under_test)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()
# To Clang, a C function's type is never the C++ one that it is called through.
target_compile_options(harness_fuel PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)

set(header ${CMAKE_CURRENT_SOURCE_DIR}/fuel/candidate/respawnlab/candidate.h)
set(unfixed ${PROJECT_SOURCE_DIR}/fuzz/specimens/unfixed.c)
file(READ ${header} candidate_header)
file(READ ${unfixed} unfixed_candidate)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header} ${unfixed})
configure_file(fuel/candidate/sources.cpp.in sources.cpp @ONLY)
target_sources(harness_fuel PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sources.cpp)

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
target_link_libraries(command PRIVATE harness_fuel harness_warfare CLI11::CLI11)
# Commands only parse and print, so a quick build is worth more than their speed.
target_compile_options(command PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitized>:-O0>)

add_executable(respawnlab main.cpp)
respawnlab_settings(respawnlab)
target_link_libraries(respawnlab PRIVATE command)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/respawnlab)
set_property(TARGET respawnlab APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${from_program}")
install(TARGETS respawnlab command LIBRARY DESTINATION ${private_dir})
install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/respawnlab)

# The fuzz presets have their own targets for the rule sets.
if(NOT RESPAWNLAB_FUZZ_ENGINE)
  add_subdirectory(fuel/fuzz/traced)
endif()
