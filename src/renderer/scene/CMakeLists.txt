find_package(glm REQUIRED GLOBAL)
penumbra_layer(scene USES base LIBRARIES glm::glm ${CMAKE_DL_LIBS})
