# Fetches lapidary and builds it as part of this project, which needs Rust and no installation.
#
#   cmake -B build -D LAPIDARY_URL=URL && cmake --build build && build/compile orange.spv
cmake_minimum_required(VERSION 3.21)
project(compile C)

set(LAPIDARY_URL "" CACHE STRING "lapidary's git repository")
set(LAPIDARY_COMMIT main CACHE STRING "The commit, tag or branch to build")
include(FetchContent)
FetchContent_Declare(lapidary GIT_REPOSITORY "${LAPIDARY_URL}" GIT_TAG "${LAPIDARY_COMMIT}")
FetchContent_MakeAvailable(lapidary)

add_executable(compile main.c)
target_link_libraries(compile PRIVATE lapidary::capi_static)
