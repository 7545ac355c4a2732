#pragma once

// `topcut.Pull`. It is written against Python's C interface, as one is made for every pull and a class of
// pybind11's takes ten times as long to make.

#include <topcut/arms.hpp>

#include <pybind11/pybind11.h>
#include <structmember.h>

#include <array>
#include <cstddef>
#include <span>

namespace topcut::python {

namespace py = pybind11;

struct pull_object {
  PyObject head;
  PyObject* arm;
  PyObject* item;
  PyObject* arm_name;
  PyObject* item_name;
  unsigned long long seed;
  Py_ssize_t arm_index;
  Py_ssize_t item_index;

  static const pull_object& of(PyObject* self) { return *reinterpret_cast<pull_object*>(self); }
};

/// Null if memory has run out.
inline PyObject* make_pull(PyTypeObject* type, const pull_object& members) {
  auto* made = static_cast<pull_object*>(PyObject_Malloc(sizeof(pull_object)));
  if (made == nullptr)
    return PyErr_NoMemory();
  // Copying the whole struct would stall on the stores that have just filled it.
  made->arm = Py_NewRef(members.arm);
  made->item = Py_NewRef(members.item);
  made->arm_name = Py_NewRef(members.arm_name);
  made->item_name = Py_NewRef(members.item_name);
  made->seed = members.seed;
  made->arm_index = members.arm_index;
  made->item_index = members.item_index;
  return PyObject_Init(&made->head, type);
}

inline PyObject* construct_pull(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  static std::array<const char*, 8> names{"arm",       "item",      "seed",      "arm_name",
                                          "item_name", "arm_index", "item_index"};
  pull_object given{{}, Py_None, Py_None, Py_None, Py_None, 0, 0, 0};
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "O|OKOOnn", const_cast<char**>(names.data()),
                                  &given.arm, &given.item, &given.seed, &given.arm_name, &given.item_name,
                                  &given.arm_index, &given.item_index) == 0)
    return nullptr;
  return make_pull(type, given);
}

inline void destroy_pull(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  const auto& own = pull_object::of(self);
  Py_DECREF(own.arm);
  Py_DECREF(own.item);
  Py_DECREF(own.arm_name);
  Py_DECREF(own.item_name);
  PyObject_Free(self);
  Py_DECREF(type);
}

inline PyObject* pickle_pull(PyObject* self, PyObject* /*no_arguments*/) {
  const auto& own = pull_object::of(self);
  return Py_BuildValue("O(OOKOOnn)", Py_TYPE(self), own.arm, own.item, own.seed, own.arm_name, own.item_name,
                       own.arm_index, own.item_index);
}

inline PyObject* describe_pull(PyObject* self) {
  const auto& own = pull_object::of(self);
  return PyUnicode_FromFormat("Pull(arm=%R, item=%R, seed=%llu)", own.arm, own.item, own.seed);
}

inline py::object make_pull_type() {
  static std::array<PyMemberDef, 8> members{{
      {"arm", T_OBJECT_EX, offsetof(pull_object, arm), READONLY, "Your object for the arm."},
      {"item", T_OBJECT_EX, offsetof(pull_object, item), READONLY, "Your object for the item, or None."},
      {"seed", T_ULONGLONG, offsetof(pull_object, seed), READONLY,
       "Below 2**31. Take all randomness from it."},
      {"arm_name", T_OBJECT_EX, offsetof(pull_object, arm_name), READONLY, "The arm's name in the result."},
      {"item_name", T_OBJECT_EX, offsetof(pull_object, item_name), READONLY, "The item's name, or None."},
      {"arm_index", T_PYSSIZET, offsetof(pull_object, arm_index), READONLY, "The arm's position, from 0."},
      {"item_index", T_PYSSIZET, offsetof(pull_object, item_index), READONLY,
       "The item's position. Without items, the pull's number."},
  }};
  static std::array<PyMethodDef, 2> methods{{{"__reduce__", pickle_pull, METH_NOARGS, nullptr}}};
  static std::array<PyType_Slot, 7> slots{{
      {Py_tp_doc,
       const_cast<char*>("One measurement to make. Pull(arm, item=None, seed=0) makes one by hand.")},
      {Py_tp_new, reinterpret_cast<void*>(construct_pull)},
      {Py_tp_dealloc, reinterpret_cast<void*>(destroy_pull)},
      {Py_tp_repr, reinterpret_cast<void*>(describe_pull)},
      {Py_tp_members, members.data()},
      {Py_tp_methods, methods.data()},
  }};
  static PyType_Spec spec{"topcut.Pull", sizeof(pull_object), 0, Py_TPFLAGS_DEFAULT, slots.data()};
  PyObject* type = PyType_FromSpec(&spec);
  if (type == nullptr)
    throw py::error_already_set();
  return py::reinterpret_steal<py::object>(type);
}

/// Gives pulls the user's objects. The lists of items are empty if there are none.
struct pull_factory {
  py::object type;
  py::tuple arms;
  py::tuple arm_names;
  py::tuple items;
  py::tuple item_names;

  py::list make(std::span<const pull> pulls) const {
    const std::size_t arm_count = std::min(arms.size(), arm_names.size());
    const std::size_t item_count = std::min(items.size(), item_names.size());
    py::list made(pulls.size());
    for (Py_ssize_t position = 0; const pull& each : pulls) {
      if (each.arm >= arm_count || (item_count > 0 && each.item >= item_count))
        throw py::index_error("A pull names an arm or an item that was not given.");
      const auto arm = static_cast<Py_ssize_t>(each.arm);
      const auto item = static_cast<Py_ssize_t>(each.item);
      PyObject* object =
          make_pull(reinterpret_cast<PyTypeObject*>(type.ptr()),
                    {.head = {},
                     .arm = PyTuple_GET_ITEM(arms.ptr(), arm),
                     .item = item_count > 0 ? PyTuple_GET_ITEM(items.ptr(), item) : Py_None,
                     .arm_name = PyTuple_GET_ITEM(arm_names.ptr(), arm),
                     .item_name = item_count > 0 ? PyTuple_GET_ITEM(item_names.ptr(), item) : Py_None,
                     .seed = each.seed,
                     .arm_index = arm,
                     .item_index = item});
      if (object == nullptr)
        throw py::error_already_set();
      PyList_SET_ITEM(made.ptr(), position++, object);
    }
    return made;
  }
};

} // namespace topcut::python
