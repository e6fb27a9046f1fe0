cmake_minimum_required(VERSION 3.25)
project(game CXX)

if(RESPAWNLAB_GIT)
  include(FetchContent)
  FetchContent_Declare(respawnlab GIT_REPOSITORY ${RESPAWNLAB_GIT} GIT_TAG ${RESPAWNLAB_TAG})
  FetchContent_MakeAvailable(respawnlab)
else()
  find_package(respawnlab REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE respawnlab::core)
