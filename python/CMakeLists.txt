# What a wheel holds beside the Python files. scikit-build-core builds this folder: see pyproject.toml.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 3.1 CONFIG REQUIRED)

pybind11_add_module(_native NO_EXTRAS binding/module.cpp)
topcut_defaults(_native)
target_link_libraries(_native PRIVATE topcut)

# A wheel must load beside an older libstdc++, which numpy may have brought in. So each file has a hidden copy of
# its own, and holds the whole library, as streams cannot pass from one such copy to another.
foreach(target _native topcut_cli topcut_flow_line)
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endforeach()
install(TARGETS _native DESTINATION topcut)
install(TARGETS topcut_cli topcut_flow_line DESTINATION topcut/bin)
