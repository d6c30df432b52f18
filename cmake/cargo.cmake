# Has Cargo build each target, and copies its files into bin/ and lib/ under their installed names.
#
# The program and the libraries have a run each, since one run would give them the same features.

set(cargo_folder "${PROJECT_BINARY_DIR}/cargo")
if(DEFINED ENV{CARGO_TARGET_DIR})
  file(REAL_PATH "$ENV{CARGO_TARGET_DIR}" cargo_folder)
endif()
string(REGEX REPLACE "^dev$" debug profile_folder "${LAPIDARY_PROFILE}")
set(built "${cargo_folder}/${profile_folder}")
set(bin "${PROJECT_BINARY_DIR}/bin")
set(lib "${PROJECT_BINARY_DIR}/lib")
file(MAKE_DIRECTORY "${bin}" "${lib}")
lapidary_add_targets("${bin}" "${lib}" "${PROJECT_SOURCE_DIR}/crates/capi/include" GLOBAL)

# Another project builds only what it uses.
set(all "")
if(PROJECT_IS_TOP_LEVEL)
  set(all ALL)
endif()
set(cargo "${LAPIDARY_CARGO}" build --locked --profile "${LAPIDARY_PROFILE}" --target-dir "${cargo_folder}")
set(copy "${CMAKE_COMMAND}" -E copy_if_different)
set(link "${CMAKE_COMMAND}" -E create_symlink)
set(manner WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)

set(program "lapidary${CMAKE_EXECUTABLE_SUFFIX}")
add_custom_target(lapidary_build_program ${all}
  COMMAND ${cargo} --package lapidary-cli
  COMMAND ${copy} "${built}/${program}" "${bin}"
  BYPRODUCTS "${bin}/${program}" ${manner})
add_dependencies(lapidary::lapidary lapidary_build_program)

# Each library's build.rs puts its own name in place of LIBRARY, and passes this to the linker.
lapidary_name_files(LIBRARY)
if(APPLE)
  set(environment "LAPIDARY_SONAME_ARG=-Wl,-install_name,@rpath/${soname}")
elseif(WIN32)
  set(environment "")
else()
  set(environment "LAPIDARY_SONAME_ARG=-Wl,-soname,${soname}")
endif()

set(arguments "")
set(commands "")
set(files "")
if(LAPIDARY_WGSL)
  set(arguments --features lapidary-capi/wgsl)
endif()
foreach(library IN LISTS lapidary_libraries)
  lapidary_name_files(${library})
  string(REPLACE _ - package "lapidary-${library}")
  list(APPEND arguments --package ${package})
  list(APPEND files "${lib}/${static}")
  list(APPEND commands COMMAND ${copy} "${built}/${static}" "${lib}")
  if(WIN32)
    list(APPEND files "${bin}/${shared}" "${lib}/${import}")
    list(APPEND commands COMMAND ${copy} "${built}/${shared}" "${bin}" COMMAND ${copy} "${built}/${import}" "${lib}")
  else()
    list(APPEND files "${lib}/${shared}" "${lib}/${soname}" "${lib}/${unversioned}")
    list(APPEND commands
      COMMAND ${copy} "${built}/${unversioned}" "${lib}/${shared}"
      COMMAND ${link} "${shared}" "${lib}/${soname}"
      COMMAND ${link} "${soname}" "${lib}/${unversioned}")
  endif()
  add_dependencies(lapidary::${library} lapidary_build_libraries)
  add_dependencies(lapidary::${library}_static lapidary_build_libraries)
endforeach()
add_custom_target(lapidary_build_libraries ${all}
  COMMAND "${CMAKE_COMMAND}" -E env ${environment} ${cargo} ${arguments}
  ${commands}
  BYPRODUCTS ${files} ${manner})
