# Generates one interface's adaptor and proxy. Run with -DXML=FILE -DOUTPUT=PATH_WITHOUT_SUFFIX.
execute_process(COMMAND sdbus-c++-xml2cpp ${XML} --adaptor=${OUTPUT}_adaptor.hpp --proxy=${OUTPUT}_proxy.hpp
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
# An sdbus::Variant is a whole bus message of its own. A Record carries the same a{sv} about four times as fast.
foreach(header ${OUTPUT}_adaptor.hpp ${OUTPUT}_proxy.hpp)
  file(READ ${header} code)
  string(REPLACE "std::map<std::string, sdbus::Variant>" "::bubbles::Record" code "${code}")
  string(REPLACE "<sdbus-c++/sdbus-c++.h>" "\"dbus/marshal.hpp\"" code "${code}")
  file(WRITE ${header} "${code}")
endforeach()
