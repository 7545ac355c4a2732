find_package(Catch2 CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(topcut_tests ${sources})
topcut_defaults(topcut_tests)
# The work is done in the library, and unoptimised tests compile in a third of the time.
target_compile_options(topcut_tests PRIVATE -O0)
# Clang reports the std::aligned_storage within RapidCheck.
target_compile_options(topcut_tests PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
target_include_directories(topcut_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(topcut_tests PRIVATE topcut fmt::fmt rapidcheck Catch2::Catch2 CAF::core CAF::io)
add_dependencies(topcut_tests topcut_cli topcut_flow_line)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Only this file reads the paths, so that a compiler cache serves all others in any checkout.
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
                            "TOPCUT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TOPCUT_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

include(Catch)
catch_discover_tests(topcut_tests PROPERTIES TIMEOUT 300)

# `./dev fuzz` builds these with clang. Other builds only tell clang-tidy of them.
add_custom_target(topcut_fuzzers)
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzzer.cpp)
foreach(source ${fuzzers})
  cmake_path(GET source STEM name)
  topcut_program(${name} ${name} EXCLUDE_FROM_ALL ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE topcut CAF::core nlohmann_json::nlohmann_json)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(topcut_fuzzers ${name})
endforeach()

topcut_program(topcut_bench topcut-bench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/library.cpp)
target_link_libraries(topcut_bench PRIVATE topcut fmt::fmt)
foreach(name slots rivals)
  topcut_program(topcut_bench_${name} topcut-bench-${name} EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/${name}.cpp)
  target_link_libraries(topcut_bench_${name} PRIVATE topcut fmt::fmt)
endforeach()
