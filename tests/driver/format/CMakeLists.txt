penumbra_test(format LAYERS format)
