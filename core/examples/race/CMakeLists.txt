# This folder also builds by itself, against an installed respawnlab.
cmake_minimum_required(VERSION 3.25)
project(race CXX)
if(NOT TARGET respawnlab::core)
  find_package(respawnlab REQUIRED)
endif()
find_package(Bullet REQUIRED)

add_library(race_game STATIC car.cpp level.cpp race.cpp ray_world.cpp)
target_include_directories(race_game SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
target_link_libraries(race_game PUBLIC respawnlab::core ${BULLET_LIBRARIES})

add_executable(race main.cpp)
target_link_libraries(race PRIVATE race_game)
