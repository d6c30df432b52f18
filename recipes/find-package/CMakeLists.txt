# Uses an installed lapidary: its program at build time, and its C++ optimiser at run time.
#
#   cmake -B build -D CMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/shrink build/double.spv
cmake_minimum_required(VERSION 3.21)
project(shrink CXX)
find_package(lapidary 0.1 REQUIRED)

add_custom_command(
  OUTPUT double.spv
  COMMAND lapidary::lapidary opt -O0 "${PROJECT_SOURCE_DIR}/double.comp" -o double.spv
  DEPENDS double.comp lapidary::lapidary
  VERBATIM)
add_custom_target(shaders ALL DEPENDS double.spv)

add_executable(shrink main.cpp)
target_link_libraries(shrink PRIVATE lapidary::optimizer)
