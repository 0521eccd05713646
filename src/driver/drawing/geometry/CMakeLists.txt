penumbra_layer(geometry USES format pipeline jit)
