# Builds lapidary with Cargo, for installing or as part of another project. docs/building.md is its manual.
cmake_minimum_required(VERSION 3.21)
file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(lapidary VERSION "${version}" DESCRIPTION "A fast shader compiler" LANGUAGES C)

if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "These files build lapidary only for this machine. Use `cargo build --target`.")
endif()
find_program(LAPIDARY_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" REQUIRED)
set(LAPIDARY_PROFILE release CACHE STRING "Cargo's profile: release or dev")
option(LAPIDARY_WGSL "Add the WGSL front end to liblapidary_capi" OFF)

include(cmake/targets.cmake)
include(cmake/cargo.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/layout.cmake)
endif()
