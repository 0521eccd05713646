penumbra_layer(format USES base)
