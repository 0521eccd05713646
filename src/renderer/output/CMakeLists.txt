find_package(PNG REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED GLOBAL)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
find_library(PENUMBRA_TINYEXR tinyexr REQUIRED)
find_file(PENUMBRA_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu REQUIRED)

penumbra_layer(output USES render LIBRARIES PNG::PNG PkgConfig::stb fmt::fmt ${PENUMBRA_TINYEXR})
target_compile_definitions(penumbra_output PRIVATE PENUMBRA_FONT="${PENUMBRA_FONT}")
