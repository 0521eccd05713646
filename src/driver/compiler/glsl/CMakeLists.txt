penumbra_layer(glsl USES ir features)
