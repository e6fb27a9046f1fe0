include(CMakeFindDependencyMacro)
find_dependency(glm CONFIG)
find_dependency(hwy CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/respawnlabTargets.cmake)
