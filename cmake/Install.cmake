# The installed tree, for `cmake --install`, CPack and the wheel. Its parts find each other by relative paths.
# The driver lies in a private folder, where no program meets it unless `penumbra run` or the user points there.
set(private lib/penumbra)
set(packaging ${PROJECT_SOURCE_DIR}/cmake/packaging)
set(staged ${PROJECT_BINARY_DIR}/packaging)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME system)

# The C++ library.
set_target_properties(penumbra_scene penumbra_render penumbra_output penumbra_dataset PROPERTIES CXX_VISIBILITY_PRESET default)
add_library(penumbra_library SHARED)
penumbra_link_layers(penumbra_library dataset)
target_link_options(penumbra_library PRIVATE LINKER:-z,nodelete)
set_target_properties(penumbra_library PROPERTIES OUTPUT_NAME penumbra SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LIBRARY_OUTPUT_DIRECTORY ${staged})
install(TARGETS penumbra_library DESTINATION lib)
install(DIRECTORY include/ DESTINATION include/penumbra)
foreach(header scene/error scene/math scene/memo scene/model scene/scene scene/source_file render/camera render/depth_buffer render/frame render/instance render/optics render/options
               render/renderer render/view_patterns output/camera_files output/files output/products output/sidecar
               output/video dataset/formats dataset/writer)
  get_filename_component(layer ${header} DIRECTORY)
  install(FILES src/renderer/${header}.hpp DESTINATION include/penumbra/${layer})
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${staged}/PenumbraConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${packaging}/PenumbraConfig.cmake ${staged}/PenumbraConfigVersion.cmake DESTINATION lib/cmake/Penumbra)
foreach(name penumbra penumbra-osmesa)
  configure_file(${packaging}/${name}.pc.in ${staged}/${name}.pc @ONLY)
  install(FILES ${staged}/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

# The command, the driver and the model readers.
set(runtime_targets penumbra-read penumbra-read-assimp penumbra-read-panorama)
set(driver_targets EGL_penumbra GLX_penumbra OSMesa)
file(WRITE ${staged}/penumbra.json "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"libEGL_penumbra.so.0\"}}\n")
set(runtime_files ${staged}/penumbra.json src/cli/batch/ray_runner.py)
install(TARGETS penumbra DESTINATION bin)
install(TARGETS ${runtime_targets} ${driver_targets} DESTINATION ${private})
install(FILES ${runtime_files} DESTINATION ${private})

configure_file(${packaging}/penumbra.1.in ${staged}/penumbra.1.in)
add_custom_command(OUTPUT ${staged}/penumbra.1 DEPENDS penumbra ${staged}/penumbra.1.in ${packaging}/man_page.py
  COMMAND Python3::Interpreter ${packaging}/man_page.py $<TARGET_FILE:penumbra> ${staged}/penumbra.1.in ${staged}/penumbra.1)
add_custom_target(man_page ALL DEPENDS ${staged}/penumbra.1)
install(FILES ${staged}/penumbra.1 DESTINATION share/man/man1)
install(FILES ${packaging}/completion.bash DESTINATION share/bash-completion/completions RENAME penumbra)
install(FILES README.md CHANGELOG.md LICENSE NOTICE DESTINATION share/doc/penumbra)
install(DIRECTORY docs models DESTINATION share/doc/penumbra)

# install_notices(DESTINATION [COMPONENT ...] PACKAGES package...): Debian's copyright file of each package whose code we ship.
function(install_notices destination)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PACKAGES")
  foreach(package IN LISTS arg_PACKAGES)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${destination} RENAME ${package}.txt ${arg_UNPARSED_ARGUMENTS})
  endforeach()
endfunction()
set(built_in libasmjit-dev libstdc++6 khronos-api libglvnd-dev libxxhash-dev libglm-dev libcli11-dev
    nlohmann-json3-dev libfmt-dev libstb-dev fonts-dejavu-core)
if(PENUMBRA_PORTABLE_ROOT)
  # bundle_libraries.py adds the notices of the shared libraries. Debian's for Assimp also covers the code within that.
  list(APPEND built_in libtinyexr-dev libassimp-dev)
  # These may be in a process that has an older libstdc++.
  foreach(target penumbra penumbra_bridge penumbra_library)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
  endforeach()
endif()
install_notices(share/doc/penumbra/third-party PACKAGES ${built_in})

# The wheel has everything in one folder. It cannot hold links, so each library has the name that programs ask for.
set(wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(DIRECTORY src/python/penumbra DESTINATION . ${wheel} PATTERN __pycache__ EXCLUDE)
install(TARGETS penumbra penumbra_bridge ${runtime_targets} DESTINATION penumbra/native ${wheel})
install(FILES ${runtime_files} DESTINATION penumbra/native ${wheel})
foreach(target IN LISTS driver_targets)
  install(PROGRAMS $<TARGET_FILE:${target}> DESTINATION penumbra/native ${wheel})
endforeach()
install(PROGRAMS $<TARGET_FILE:OSMesa_unversioned> DESTINATION penumbra/native ${wheel})
install(PROGRAMS $<TARGET_FILE:OSMesa_unversioned> DESTINATION penumbra/native RENAME libOSMesa.so ${wheel})
foreach(name libGLdispatch.so.0 libEGL.so.1 libOpenGL.so.0 libGLESv2.so.2)
  find_library(PENUMBRA_GLVND_${name} ${name} REQUIRED)
  file(REAL_PATH ${PENUMBRA_GLVND_${name}} library)
  install(PROGRAMS ${library} DESTINATION penumbra/native/glvnd RENAME ${name} ${wheel})
endforeach()
install_notices(penumbra/third-party ${wheel} PACKAGES ${built_in})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME penumbra)
set(CPACK_PACKAGE_CONTACT "The Penumbra authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenGL without a GPU, and a renderer of colour, metric depth and shadows")
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};system;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A program gets the driver only when it is started with `penumbra run`.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libopengl0")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libglm-dev)
include(CPack)
