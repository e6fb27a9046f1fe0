# Stands in for add_subdirectory() on a game's own copies of glm and Highway, which define plain
# targets of these names. ci/package uses it.
find_library(highway hwy REQUIRED)
add_library(glm INTERFACE)
add_library(hwy INTERFACE)
target_link_libraries(hwy INTERFACE ${highway})
