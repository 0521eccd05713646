# The readers are programs of their own: neither their faults nor their libraries enter the caller's process.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)

add_library(penumbra_reader_common STATIC allowance.cpp files.cpp images.cpp serve.cpp)
target_link_libraries(penumbra_reader_common PUBLIC penumbra_scene PkgConfig::stb meshoptimizer::meshoptimizer
                      Threads::Threads)

add_library(penumbra_reader_gltf STATIC gltf.cpp gltf_accessors.cpp gltf_compression.cpp gltf_document.cpp
            gltf_materials.cpp)
target_link_libraries(penumbra_reader_gltf PUBLIC penumbra_reader_common PkgConfig::tinygltf PkgConfig::draco)

add_library(penumbra_reader_assimp STATIC assimp.cpp assimp_meshes.cpp material_files.cpp repairs.cpp)
target_link_libraries(penumbra_reader_assimp PUBLIC penumbra_reader_common PkgConfig::assimp)

add_custom_target(readers)
foreach(kind gltf assimp)
  add_executable(penumbra-read-${kind} ${kind}_main.cpp)
  target_link_libraries(penumbra-read-${kind} PRIVATE penumbra_reader_${kind})
  add_dependencies(readers penumbra-read-${kind})
endforeach()
