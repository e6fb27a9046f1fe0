find_package(date CONFIG REQUIRED)
find_package(nanoflann CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_library(GEOGRAPHIC_LIBRARY GeographicLib REQUIRED)

harness_library(trace SOURCES trace/*.cpp USES harness_scenario date::date ${GEOGRAPHIC_LIBRARY})
harness_library(replay SOURCES replay/*.cpp USES harness_trace harness_search)
harness_library(roads SOURCES soak/road*.cpp soak/journey.cpp
                USES harness_scenario nanoflann::nanoflann ${GEOGRAPHIC_LIBRARY})
harness_library(soak SOURCES soak/soak*.cpp USES harness_roads harness_replay Threads::Threads)
harness_library(epsilon SOURCES epsilon/*.cpp USES harness_search)
respawnlab_fuzzed(harness_trace)
respawnlab_fuzzed(harness_roads)
# More would lengthen a user's first build, and makes these no faster.
target_compile_options(harness_roads PRIVATE $<$<CONFIG:Release>:-O2>)
foreach(library harness_replay harness_soak harness_epsilon)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
