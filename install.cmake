# Builds and installs everything: cmake -D PREFIX=DIR -P install.cmake
cmake_minimum_required(VERSION 3.21)
if(NOT PREFIX)
  message(FATAL_ERROR "Say where to install: cmake -D PREFIX=DIR -P install.cmake")
endif()
if(NOT PROFILE)
  set(PROFILE release)
endif()
file(REAL_PATH "${PREFIX}" prefix EXPAND_TILDE)
set(build "${CMAKE_CURRENT_LIST_DIR}/target/cmake")
execute_process(
  COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}" -B "${build}"
          "-DCMAKE_INSTALL_PREFIX=${prefix}" "-DLAPIDARY_PROFILE=${PROFILE}"
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(
  COMMAND "${CMAKE_COMMAND}" --build "${build}" --config Release --target install
  COMMAND_ERROR_IS_FATAL ANY)
