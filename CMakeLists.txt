cmake_minimum_required(VERSION 3.22)
project(gasmc VERSION 0.1.0 LANGUAGES C CXX)

option(GASMC_BUILD_TOOLS "Build the runtime and the command line" ON)
option(GASMC_BUILD_TESTS "Build the unit tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GASMC_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# -O3 builds more slowly, and the compiler is no faster for it.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(GASMC_WERROR)
  add_compile_options(-Werror)
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(FastFloat REQUIRED)
find_package(utf8cpp REQUIRED)

add_subdirectory(src)
if(GASMC_BUILD_TOOLS)
  add_subdirectory(src/runtime)
  add_subdirectory(src/cli)
endif()
if(GASMC_BUILD_TESTS AND GASMC_BUILD_TOOLS)
  enable_testing()
  add_subdirectory(test/unit)
  add_subdirectory(bench)
endif()
