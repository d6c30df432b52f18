# Where each file is installed. They find one another by relative paths, so the whole may be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(PROGRAMS "${bin}/${program}" TYPE BIN)
install(DIRECTORY crates/capi/include/ TYPE INCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT TYPE DOC)

# The names of other tools have a folder of their own, so that they replace nobody's.
set(links "${CMAKE_INSTALL_LIBEXECDIR}/lapidary")
file(RELATIVE_PATH to_program "${CMAKE_INSTALL_FULL_LIBEXECDIR}/lapidary" "${CMAKE_INSTALL_FULL_BINDIR}/${program}")
foreach(name glslc glslang glslangValidator spirv-opt)
  if(WIN32)
    # Making a link needs a privilege there.
    install(PROGRAMS "${bin}/${program}" DESTINATION "${links}" RENAME ${name}.exe)
  else()
    file(CREATE_LINK "${to_program}" "${PROJECT_BINARY_DIR}/${name}" SYMBOLIC)
    install(FILES "${PROJECT_BINARY_DIR}/${name}" DESTINATION "${links}")
  endif()
endforeach()

set(pc_folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH to_prefix "${pc_folder}" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH to_include "${pc_folder}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
foreach(library IN LISTS lapidary_libraries)
  lapidary_name_files(${library})
  install(FILES "${lib}/${static}" TYPE LIB)
  if(WIN32)
    install(PROGRAMS "${bin}/${shared}" TYPE BIN)
    install(FILES "${lib}/${import}" TYPE LIB)
  else()
    install(PROGRAMS "${lib}/${shared}" "${lib}/${soname}" "${lib}/${unversioned}" TYPE LIB)
  endif()

  # The crates' own files are for PREFIX/lib and PREFIX/include, which a packager may change.
  string(REPLACE _ - folder "${library}")
  file(GLOB pc_files "crates/${folder}/*.pc")
  foreach(path IN LISTS pc_files)
    file(READ "${path}" text)
    string(REGEX REPLACE "^#[^\n]*\nprefix=[^\n]*" "prefix=\${pcfiledir}/${to_prefix}" text "${text}")
    string(REPLACE "\${prefix}/include" "\${pcfiledir}/${to_include}" text "${text}")
    string(REPLACE "\${prefix}/lib" "\${pcfiledir}/.." text "${text}")
    cmake_path(GET path FILENAME name)
    file(WRITE "${PROJECT_BINARY_DIR}/${name}" "${text}")
    install(FILES "${PROJECT_BINARY_DIR}/${name}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
  endforeach()
endforeach()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/lapidary")
configure_package_config_file(cmake/lapidary-config.cmake.in lapidary-config.cmake
  INSTALL_DESTINATION "${package_folder}"
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(lapidary-config-version.cmake COMPATIBILITY SameMinorVersion)
install(
  FILES cmake/targets.cmake "${PROJECT_BINARY_DIR}/lapidary-config.cmake" "${PROJECT_BINARY_DIR}/lapidary-config-version.cmake"
  DESTINATION "${package_folder}")

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
include(CPack)
