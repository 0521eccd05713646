penumbra_layer(api USES state spirv)
