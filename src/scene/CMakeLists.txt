find_package(glm REQUIRED GLOBAL)
penumbra_layer(scene LIBRARIES glm::glm ${CMAKE_DL_LIBS})

# The readers are programs of their own: neither their faults nor their libraries enter the caller's process.
get_target_property(sources penumbra_scene SOURCES)
list(FILTER sources EXCLUDE REGEX "/readers/")
set_target_properties(penumbra_scene PROPERTIES SOURCES "${sources}")
add_subdirectory(readers)
