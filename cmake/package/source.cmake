# Stages the files that git tracks, as they are in the checkout, for the source archive.

execute_process(COMMAND git -c core.quotePath=false ls-files
                WORKING_DIRECTORY "${CPACK_TRELLIS_SOURCE_DIR}"
                OUTPUT_VARIABLE files OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT files)
  message(FATAL_ERROR "The source archive is made from a git checkout, and this is none.")
endif()

string(REPLACE "\n" ";" files "${files}")
foreach(file IN LISTS files)
  get_filename_component(folder "${file}" DIRECTORY)
  file(COPY "${CPACK_TRELLIS_SOURCE_DIR}/${file}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}")
endforeach()
