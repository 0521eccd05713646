penumbra_layer(legacy USES api)
