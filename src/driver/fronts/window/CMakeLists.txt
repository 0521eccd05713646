# X11 is opened when a program first uses it, so only its headers are needed here.
penumbra_layer(window USES dispatch LIBRARIES ${CMAKE_DL_LIBS})
