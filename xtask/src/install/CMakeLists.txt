# Links and runs a program for each library of the installed package, shared and static.
cmake_minimum_required(VERSION 3.21)
project(probes C)
find_package(lapidary REQUIRED)
find_package(lapidary REQUIRED) # as a second folder of a project would

foreach(library IN LISTS LIBRARIES)
  foreach(target ${library} ${library}_static)
    add_executable(${target} ${library}.c)
    target_link_libraries(${target} PRIVATE lapidary::${target})
    add_custom_command(TARGET ${target} POST_BUILD COMMAND ${target})
  endforeach()
endforeach()
