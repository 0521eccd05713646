find_package(glm REQUIRED GLOBAL)
penumbra_layer(scene LIBRARIES glm::glm ${CMAKE_DL_LIBS})
