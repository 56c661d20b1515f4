# Run at install time. A wheel cannot hold links, and would store each bundled library twice.

file(GLOB libraries $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/*.so.*)
foreach(library IN LISTS libraries)
  if(IS_SYMLINK ${library} AND EXISTS ${library})
    file(REAL_PATH ${library} target)
    file(RENAME ${target} ${library})
  endif()
endforeach()
