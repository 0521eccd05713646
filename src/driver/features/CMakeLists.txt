# Written while configuring, since nearly every later layer includes the headers.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS features.txt feature_table.py)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/feature_table.py
                        ${PROJECT_BINARY_DIR}/generated/features COMMAND_ERROR_IS_FATAL ANY)
penumbra_layer(features USES base)
