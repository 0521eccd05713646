penumbra_layer(ir USES base format)
