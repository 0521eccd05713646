penumbra_layer(state USES fixedfn glsl exec)
