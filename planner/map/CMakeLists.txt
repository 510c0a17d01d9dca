ciplan_folder(map
  USES formats
  SOURCES
    load/filters.cpp
    load/load.cpp
    load/matrices.cpp
    load/order.cpp
    load/packages.cpp
    load/placement.cpp
    load/reader.cpp
    load/relations.cpp
    load/rows.cpp
    load/rules.cpp
    load/tasks.cpp
    model.cpp
    selector.cpp
)
