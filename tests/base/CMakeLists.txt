penumbra_test(base LAYERS base)
