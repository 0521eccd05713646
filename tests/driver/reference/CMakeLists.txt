penumbra_test(reference LAYERS exec)
# It visits every sample of every triangle, which is too slow unoptimised.
set_source_files_properties(scalar_rasteriser.cpp scalar_output.cpp PROPERTIES COMPILE_OPTIONS -O2)
