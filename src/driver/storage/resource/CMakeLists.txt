penumbra_layer(resource USES base format)
