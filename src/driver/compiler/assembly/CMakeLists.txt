penumbra_layer(assembly USES fixedfn ir)
