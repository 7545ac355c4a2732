cmake_minimum_required(VERSION 4.4)
project(topcut VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Finds the best m of n noisy candidates with few measurements")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "topcut needs GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Set CXX to a newer one, and configure a fresh build folder.")
endif()
# There are no modules, and looking for them would read every source twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# A project that includes this one gets only the library, unless it asks for more.
option(TOPCUT_PROGRAMS "Build topcut and topcut-flow-line" ${PROJECT_IS_TOP_LEVEL})
option(TOPCUT_TESTS "Build the tests, the library's examples and the programs" ${PROJECT_IS_TOP_LEVEL})
option(TOPCUT_INSTALL "Make the install rules" ${PROJECT_IS_TOP_LEVEL})

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

if(SKBUILD)
  add_library(topcut STATIC) # python/CMakeLists.txt says why.
else()
  add_library(topcut SHARED)
endif()
add_library(topcut::topcut ALIAS topcut)
# The public headers ask no more of an application than this.
target_compile_features(topcut PUBLIC cxx_std_20)
target_include_directories(topcut PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(topcut PROPERTIES VERSION ${PROJECT_VERSION}
                                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_options(topcut PRIVATE LINKER:-Bsymbolic-functions)

topcut_part(stats Boost::headers Eigen3::Eigen Random123::Random123)
topcut_part(text ICU::uc ICU::i18n)
topcut_part(protocols Eigen3::Eigen)
topcut_part(engine)
topcut_part(arms Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json Threads::Threads)
topcut_part(actors Boost::headers CAF::core CAF::io OpenSSL::SSL)
topcut_part(tables Boost::headers libcsv::libcsv nlohmann_json::nlohmann_json)
topcut_part(config Boost::headers yaml-cpp::yaml-cpp)
topcut_part(store Boost::headers SQLiteCpp nlohmann_json::nlohmann_json)
topcut_part(api CAF::core)
include(cmake/report.cmake)
set_source_files_properties(api/version.cpp PROPERTIES COMPILE_DEFINITIONS TOPCUT_VERSION="${PROJECT_VERSION}")

add_library(topcut_actors_interface INTERFACE)
add_library(topcut::actors ALIAS topcut_actors_interface)
target_link_libraries(topcut_actors_interface INTERFACE topcut CAF::core)
set_target_properties(topcut_actors_interface PROPERTIES EXPORT_NAME actors)

if(TOPCUT_PROGRAMS OR TOPCUT_TESTS)
  find_package(CLI11 CONFIG REQUIRED)
  file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
  topcut_program(topcut_cli topcut ${cli_sources})
  target_include_directories(topcut_cli PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(topcut_cli PRIVATE topcut CLI11::CLI11 fmt::fmt)

  topcut_program(topcut_flow_line topcut-flow-line examples/flow_line/main.cpp)
  target_link_libraries(topcut_flow_line PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
endif()

if(TOPCUT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples/library)
  topcut_test_examples(examples/library)
endif()

if(TOPCUT_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/package.cmake)
  endif()
endif()

if(SKBUILD)
  add_subdirectory(python)
endif()
