# A project of its own: copy this folder anywhere, and build it against an installed topcut.
cmake_minimum_required(VERSION 4.4)
project(topcut_examples LANGUAGES CXX)

if(NOT TARGET topcut::topcut)
  find_package(topcut REQUIRED)
endif()

add_executable(first first.cpp)
target_link_libraries(first PRIVATE topcut::topcut)

foreach(name batches scenario background run_file own_protocol cluster)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE topcut::topcut)
endforeach()

if(TARGET topcut::actors)
  add_executable(actors actors.cpp)
  target_link_libraries(actors PRIVATE topcut::actors)
endif()
