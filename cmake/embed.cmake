# Run as a script: turns the OpenCL file SOURCE into HEADER, which defines the string NAME.
file(READ "${SOURCE}" text)
file(WRITE "${HEADER}" "#pragma once\n#include <string_view>\nnamespace claret::detail {\n"
  "inline constexpr std::string_view ${NAME} = R\"opencl(${text})opencl\";\n}\n")
