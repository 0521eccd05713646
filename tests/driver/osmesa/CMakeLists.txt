# A program of its own, because it takes gl* from libOSMesa and not from libglvnd.
penumbra_test(osmesa LIBRARIES OSMesa)
