include(${CMAKE_CURRENT_LIST_DIR}/respawnlabDependencies.cmake)
if(TARGET glm::glm AND TARGET hwy::hwy)
  include(${CMAKE_CURRENT_LIST_DIR}/respawnlabTargets.cmake)
endif()
