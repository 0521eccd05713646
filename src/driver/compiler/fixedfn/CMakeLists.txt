penumbra_layer(fixedfn USES ir)
