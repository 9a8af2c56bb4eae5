"""import-linter holds the layers. This holds the files within them."""

from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other_in_a_cycle():
    graph = grimp.build_graph("engine", "dashboard", "sample_data", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)  # a cycle raises, and is named
