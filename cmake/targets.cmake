# Gives one of our own targets the project's language level and warnings.
function(topcut_defaults target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 23 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
  # Fused multiply-adds would make a seeded result depend on the processor.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wnon-virtual-dtor
                                           -ffp-contract=off -fno-math-errno)
  # GCC takes the sources of a unity build for headers.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
  # With no build type, which is CMake's default, runs would be many times slower.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O2;-ftree-vectorize;-DNDEBUG>")
endfunction()

# Builds the sources of one folder into the library, with the libraries that only this folder may use.
function(topcut_part folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  set(part topcut_${folder})
  add_library(${part} OBJECT ${sources})
  topcut_defaults(${part})
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${part} PRIVATE -fno-semantic-interposition)
  target_include_directories(${part} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${part} PRIVATE fmt::fmt ${ARGN})
  target_sources(topcut PRIVATE $<TARGET_OBJECTS:${part}>)
  # The installed package names none of them, so that its users need none of their headers.
  target_link_libraries(topcut PRIVATE "$<BUILD_INTERFACE:fmt::fmt;${ARGN}>")
endfunction()

# Builds a program at the top of the build tree, where `topcut` finds the others beside it.
function(topcut_program target name)
  add_executable(${target} ${ARGN})
  topcut_defaults(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# Builds a folder's examples as the tests are built, and before the tests, which run them.
function(topcut_test_examples folder)
  get_directory_property(examples DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(example ${examples})
    topcut_defaults(${example})
    set_target_properties(${example} PROPERTIES CXX_STANDARD 20) # This shows that the headers need no more.
    target_compile_options(${example} PRIVATE -O0)
  endforeach()
  add_dependencies(topcut_tests ${examples})
endfunction()
