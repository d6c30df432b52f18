cmake_minimum_required(VERSION 3.20)
project(shaders NONE)
find_program(LAPIDARY lapidary REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag shaders/*.comp)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  set(module "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
  add_custom_command(
    OUTPUT "${module}"
    COMMAND "${LAPIDARY}" opt -O "${source}" -o "${module}" --depfile "${module}.d"
    DEPENDS "${source}" "${LAPIDARY}"
    DEPFILE "${module}.d"
    VERBATIM)
  list(APPEND modules "${module}")
endforeach()
add_custom_target(shaders ALL DEPENDS ${modules})
