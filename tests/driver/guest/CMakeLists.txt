# The tests need processes of their own, so `guest` acts out each story and Python judges it.
add_executable(guest guest.cpp allocation_failures.cpp growth.cpp context_loss.cpp small_stack.cpp)
target_link_libraries(guest PRIVATE gl_support ${CMAKE_DL_LIBS})
target_include_directories(guest PRIVATE ..)
set_target_properties(guest PROPERTIES ENABLE_EXPORTS ON)

# It must not be linked to the driver.
add_executable(loading_guest loading_guest.cpp)
target_link_libraries(loading_guest PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(loading_guest PRIVATE ${PROJECT_SOURCE_DIR}/include)

penumbra_python_test(guest)
